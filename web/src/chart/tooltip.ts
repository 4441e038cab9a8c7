const MAX_LINES = 14;

export interface TooltipLine {
  readonly name: string;
  readonly value: string;
  readonly colour?: string;
}

function element(tag: string, ...children: (Node | string)[]): HTMLElement {
  const created = document.createElement(tag);
  created.append(...children);
  return created;
}

/** ECharts takes a string for HTML, so a tooltip is built of nodes, where text stays text. */
export function tooltip(title: string, lines: readonly TooltipLine[]): HTMLElement {
  const items = lines.slice(0, MAX_LINES).map(({ name, value, colour }) => {
    const label = element("span", name);
    if (colour) label.style.setProperty("--swatch", colour);
    return element("li", label, element("b", value));
  });
  if (lines.length > MAX_LINES) items.push(element("li", `and ${lines.length - MAX_LINES} more`));
  return element("div", element("strong", title), element("ul", ...items));
}
