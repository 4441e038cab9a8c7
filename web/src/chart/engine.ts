import { BarChart, LineChart, PieChart, ScatterChart } from "echarts/charts";
import { GridComponent, LegendComponent, TooltipComponent } from "echarts/components";
import { init, use as register } from "echarts/core";
import { CanvasRenderer, SVGRenderer } from "echarts/renderers";
import type { Drawing } from "./plot";

/** SVG is sharp at any zoom and in print, but slow with many marks. */
const MAX_SVG_MARKS = 2000;

register([BarChart, LineChart, PieChart, ScatterChart]);
register([GridComponent, LegendComponent, TooltipComponent, CanvasRenderer, SVGRenderer]);

/** Draws at the element's size from now on, and returns a function that erases the drawing. */
export function draw(element: HTMLElement, { option, marks }: Drawing): () => void {
  const chart = init(element, null, { renderer: marks > MAX_SVG_MARKS ? "canvas" : "svg" });
  chart.setOption(option);
  const observer = new ResizeObserver(() => {
    const { clientWidth, clientHeight } = element;
    if (clientWidth !== chart.getWidth() || clientHeight !== chart.getHeight()) chart.resize();
  });
  observer.observe(element);
  return () => {
    observer.disconnect();
    chart.dispose();
  };
}
