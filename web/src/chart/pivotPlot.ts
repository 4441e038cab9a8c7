import type { SeriesOption } from "echarts";
import type { Table, View } from "../generated/messages";
import { countUnreadable, kindOf, labelOf, type Pivot, pivot } from "./aggregate";
import { ALL_AT_ONCE, omission, type Plot, refuseIfCrowded } from "./plot";
import { categoryScale, drawable, scaleFor } from "./scale";
import { axisOption, baseOption, type Colours, seriesColour, slantWhenNarrow } from "./style";
import { tooltip } from "./tooltip";
import { measureName } from "./view";

const MAX_SLICES = 200;
const MAX_POINTS_WITH_SYMBOLS = 40;
const BARS = { ...ALL_AT_ONCE, type: "bar", barMaxWidth: 84, barGap: "8%" } as const;

/** The charts of aggregated values: bar, area, line and pie. */
export function pivotPlot(table: Table, view: View, colours: Colours): Plot {
  if (view.values.length === 0) {
    return { title: "Nothing to draw yet", remedy: "Add a value in the chart's settings." };
  }
  const data = pivot(table, view);
  const plot = view.mode === "PIE" ? pie(data, colours) : alongAxis(data, table, view, colours);
  if (!("option" in plot)) return plot;
  const unreadable = omission(countUnreadable(table, view), "cell", "with no number");
  return { ...plot, omissions: [...unreadable, ...plot.omissions] };
}

function alongAxis({ keys, series }: Pivot, table: Table, view: View, colours: Colours): Plot {
  const marks = keys.length * series.length;
  const refusal = refuseIfCrowded(series.length, marks);
  if (refusal) return refusal;

  const { mode } = view;
  const [onlyKey] = mode !== "BAR" && view.keys.length === 1 ? view.keys : [];
  const scale = onlyKey ? scaleFor(kindOf(table, onlyKey), keys) : categoryScale(keys);
  const placed = keys
    .map((cells, index) => ({ cells, index, x: scale.place(cells) }))
    .filter(({ x }) => !Number.isNaN(x));
  const keyAt = new Map(placed.map((key) => [key.x, key]));

  const drawn = series.map(({ name, values }): SeriesOption => {
    const points = placed
      // A line passes over a key that has none of its rows, and breaks at a null.
      .filter(({ index }) => mode !== "LINE" || values.has(index))
      .map(({ index, x }) => [x, drawable(values.get(index))]);
    if (mode === "BAR") {
      const stack = view.stacked ? "all" : undefined;
      return { ...BARS, name, data: points, stack };
    }
    const showSymbol = points.length <= MAX_POINTS_WITH_SYMBOLS;
    const line = { type: "line", name, symbol: "circle", symbolSize: 5, showSymbol } as const;
    if (mode === "LINE") return { ...line, data: points, lineStyle: { width: 2 } };
    // A gap in one layer would tear those above it.
    const data = points.map(([x, y]) => [x as number, y || 0]);
    return { ...line, data, stack: "all", lineStyle: { width: 1.25 }, areaStyle: { opacity: 0.5 } };
  });

  function describe(hovered: unknown) {
    const [first] = hovered as { value: number[] }[];
    const key = keyAt.get(first?.value[0] as number);
    if (!key) return "";
    const lines = series.flatMap(({ name, values }, index) => {
      const colour = seriesColour(colours, index);
      const value = values.get(key.index);
      return value === undefined ? [] : [{ name, value: value ?? "null", colour }];
    });
    return tooltip(labelOf(key.cells), lines);
  }

  const base = baseOption(colours, series.length > 1);
  const notFinite = series
    .flatMap(({ values }) => [...values.values()])
    .filter((value) => value !== null && Number.isNaN(drawable(value)));
  const ends = scale.type === "value" ? { min: "dataMin", max: "dataMax" } : {};
  return {
    marks,
    omissions: [
      ...omission(keys.length - placed.length, "key", "with no place on the axis, such as null"),
      ...omission(notFinite.length, "value", "of NaN or infinity"),
    ],
    option: {
      ...base,
      tooltip: {
        ...base.tooltip,
        trigger: "axis",
        axisPointer: { type: mode === "BAR" ? "shadow" : "line", shadowStyle: { opacity: 0.4 } },
        formatter: describe,
      },
      xAxis: axisOption(scale, colours, { ...ends, splitLine: { show: false } }),
      yAxis: axisOption({ type: "value" }, colours, {
        scale: mode === "LINE",
        name: view.values.map(measureName).join(", "),
      }),
      series: drawn,
      media: slantWhenNarrow(scale),
    },
  };
}

function pie({ keys, series }: Pivot, colours: Colours): Plot {
  const all = series.flatMap(({ name, values }) =>
    [...values].map(([index, exact]) => {
      const key = labelOf(keys[index] ?? []);
      const label = key && series.length > 1 ? `${key} · ${name}` : key || name;
      return { name: label, measure: name, exact, value: drawable(exact) };
    }),
  );
  const slices = all.filter(({ value }) => value >= 0);
  if (slices.length > MAX_SLICES) {
    const remedy = "Choose a key with fewer values, or another chart.";
    return { title: `A pie can show at most ${MAX_SLICES} slices`, remedy };
  }

  function describe(hovered: unknown) {
    const { dataIndex, percent } = hovered as { dataIndex: number; percent: number };
    const slice = slices[dataIndex];
    if (!slice) return "";
    return tooltip(slice.name, [
      { name: slice.measure, value: slice.exact ?? "", colour: seriesColour(colours, dataIndex) },
      { name: "share", value: `${percent}%` },
    ]);
  }

  const base = baseOption(colours, false);
  return {
    marks: slices.length,
    omissions: omission(all.length - slices.length, "slice", "below zero or with no number"),
    option: {
      ...base,
      tooltip: { ...base.tooltip, formatter: describe },
      series: {
        type: "pie",
        radius: ["42%", "74%"],
        percentPrecision: 1,
        stillShowZeroSum: false,
        data: slices.map(({ name, value }, index) => ({
          name,
          value,
          itemStyle: { color: seriesColour(colours, index) },
        })),
        itemStyle: { borderColor: colours.surface, borderWidth: slices.length > 30 ? 0.5 : 2 },
        label: {
          color: colours.text,
          fontSize: 11.5,
          formatter: ({ name, percent }) => `${name}  ${percent}%`,
        },
        labelLine: { lineStyle: { color: colours.axis } },
        emphasis: { scaleSize: 3 },
      },
    },
  };
}
