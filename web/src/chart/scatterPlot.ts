import type { SeriesOption } from "echarts";
import type { Field, Table, View } from "../generated/messages";
import type { Row } from "../table/values";
import { counted } from "../ui/words";
import { kindOf, labelOf, partition } from "./aggregate";
import { ALL_AT_ONCE, omission, type Plot, refuseIfCrowded } from "./plot";
import { drawable, scaleFor } from "./scale";
import { axisOption, baseOption, type Colours } from "./style";
import { tooltip } from "./tooltip";

/** Points of one size are drawn as a single shape, and the others one by one. */
const MAX_SIZED_POINTS = 10_000;
const PLAIN_DIAMETER = 8;
const SMALLEST_DIAMETER = 3;
const LARGEST_DIAMETER = 34;
/** With more points than this, the largest shrinks so that they do not bury each other. */
const ROOMY_POINTS = 50;

function cellsOf(row: Row, { index }: Field): Row {
  return [row[index] ?? null];
}

/** One point for each row. */
export function scatterPlot(table: Table, view: View, colours: Colours): Plot {
  const { x, y, group, size } = view.scatter;
  if (!x || !y) {
    return { title: "Nothing to draw yet", remedy: "Choose both axes in the chart's settings." };
  }
  const groups = partition(table, group ? [group] : []);
  const refusal = refuseIfCrowded(groups.length, table.rows.length);
  if (refusal) return refusal;
  if (size && table.rows.length > MAX_SIZED_POINTS) {
    const title = `At most ${counted(MAX_SIZED_POINTS, "point")} can have a size`;
    return { title, remedy: "Choose no size, or aggregate in the query." };
  }

  const scaleOf = (field: Field) =>
    scaleFor(
      kindOf(table, field),
      partition(table, [field]).map(({ cells }) => cells),
    );
  const [across, up] = [scaleOf(x), scaleOf(y)];
  const sizeOf = (row: Row) => (size && drawable(row[size.index])) || 0;
  const largest = table.rows.reduce((most, row) => Math.max(most, sizeOf(row)), 0);
  const fullDiameter = LARGEST_DIAMETER * Math.min(1, (ROOMY_POINTS / table.rows.length) ** 0.25);
  // The area, not the diameter, is in proportion to the size.
  const diameterOf = (row: Row) =>
    Math.max(SMALLEST_DIAMETER, fullDiameter * Math.sqrt(sizeOf(row) / largest) || 0);

  const series = groups.map(({ cells, rows }) => ({
    name: labelOf(cells),
    points: rows
      .map((row) => ({ row, at: [across.place(cellsOf(row, x)), up.place(cellsOf(row, y))] }))
      .filter(({ at }) => !at.some(Number.isNaN)),
  }));
  const marks = series.reduce((count, { points }) => count + points.length, 0);

  function describe(hovered: unknown) {
    const { seriesIndex, dataIndex } = hovered as { seriesIndex: number; dataIndex: number };
    const { name = "", points = [] } = series[seriesIndex] ?? {};
    const row = points[dataIndex]?.row ?? [];
    const lines = [x, y, size]
      .filter((field) => field !== null)
      .map((field) => ({ name: field.name, value: labelOf(cellsOf(row, field)) }));
    return tooltip(name, lines);
  }

  const base = baseOption(colours, series.length > 1);
  return {
    marks,
    omissions: omission(table.rows.length - marks, "row", "with no place on an axis, such as null"),
    option: {
      ...base,
      tooltip: { ...base.tooltip, formatter: describe },
      xAxis: axisOption(across, colours, { name: x.name, scale: true, nameGap: 26 }),
      yAxis: axisOption(up, colours, { name: y.name, scale: true }),
      series: series.map(
        ({ name, points }): SeriesOption => ({
          ...ALL_AT_ONCE,
          type: "scatter",
          name,
          large: !size,
          data: points.map(({ row, at }) => (size ? [...at, diameterOf(row)] : at)),
          symbolSize: size ? (point: number[]) => point[2] as number : PLAIN_DIAMETER,
          itemStyle: { opacity: 0.75 },
        }),
      ),
    },
  };
}
