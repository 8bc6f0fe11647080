// A list box that draws only the rows in view, so that its length costs nothing.

import { h } from "./parts.js";

const SPARE_ROWS = 8;

export class List {
  ids = [];
  selected = null;

  /** `cells` gives the contents of an ID's row. */
  constructor(element, cells) {
    this.element = element;
    this.cells = cells;
    this.rows = element.appendChild(h("div", { role: "presentation" }));
    element.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(element);
  }

  get rowHeight() {
    return parseFloat(getComputedStyle(this.element).lineHeight);
  }

  /** The ID some rows from the selected one, stopping at either end. */
  beside(rows) {
    const index = this.ids.indexOf(this.selected) + rows;
    return this.ids[Math.max(0, Math.min(index, this.ids.length - 1))];
  }

  select(id, reveal = true) {
    this.selected = id;
    const { element, rowHeight } = this;
    this.rows.style.height = `${this.ids.length * rowHeight}px`;
    const top = this.ids.indexOf(id) * rowHeight;
    const lowest = top + 3 * rowHeight - element.clientHeight;
    if (reveal) element.scrollTop = Math.min(Math.max(element.scrollTop, lowest), top - rowHeight);
    this.draw();
  }

  draw() {
    const { element, rowHeight } = this;
    const first = Math.max(0, Math.floor(element.scrollTop / rowHeight) - SPARE_ROWS);
    const count = Math.ceil(element.clientHeight / rowHeight) + 2 * SPARE_ROWS;
    const rows = this.ids.slice(first, first + count).map((id, i) => this.row(id, first + i));
    this.rows.style.paddingTop = `${first * rowHeight}px`;
    this.rows.replaceChildren(...rows);
    element.setAttribute("aria-activedescendant", `row-${this.ids.indexOf(this.selected)}`);
  }

  row(id, index) {
    const attributes = {
      id: `row-${index}`,
      role: "option",
      "data-id": id,
      "aria-selected": id === this.selected,
      "aria-posinset": index + 1,
      "aria-setsize": this.ids.length,
    };
    return h("div.row", attributes, this.cells(id));
  }
}
