// The view, the record and the filters, kept in the address for a reload and for Back.

/** `{ view, id, filters }`, as the address has them. */
export function located() {
  const [[view, id] = [], ...filters] = new URLSearchParams(location.hash.slice(1));
  return { view, id, filters: Object.fromEntries(filters) };
}

/** A "jump" is an entry of the history, and so is a whole run of "step"s. Else the entry is rewritten. */
export function locate({ view, id = "", filters }, how) {
  const was = located();
  const moved = was.view && (was.view !== view || was.id !== id);
  const pushes = moved && (how === "jump" || (how === "step" && history.state !== "step"));
  const address = `#${new URLSearchParams({ [view]: id, ...filters })}`;
  if (pushes) history.pushState(how, "", address);
  else if (address !== location.hash) history.replaceState(history.state, "", address);
}
