// Builds elements. Text is only ever a text node, so nothing that a user wrote becomes markup.

const SVG = "http://www.w3.org/2000/svg";
const PROPERTIES = new Set(["value", "checked", "selected"]);

/**
 * `h("button.primary", { onclick, disabled: false, "aria-label": "Go" }, "Go")`.
 * `class` may be `{ name: isOn }`, and `style` is `{ "--x": 3 }`. Children may be nested arrays;
 * null, undefined, false and "" are left out.
 */
export function h(selector, ...parts) {
  return build((tag) => document.createElement(tag), selector, parts);
}

/** As `h`, for the elements of a drawing. */
export function svg(selector, ...parts) {
  return build((tag) => document.createElementNS(SVG, tag), selector, parts);
}

/** Replace an element's children. */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/** Set attributes and listeners, as `h` takes them. */
export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) {
      element[name] = value && ((event) => void value(event)); // Returning false would cancel it.
    } else if (name === "style") {
      for (const [key, text] of Object.entries(value)) element.style.setProperty(key, text);
    } else if (name === "class") {
      const named = typeof value === "string" ? value.split(" ").map((key) => [key, true]) : null;
      for (const [key, on] of named ?? Object.entries(value || {})) {
        if (key) element.classList.toggle(key, Boolean(on));
      }
    } else if (PROPERTIES.has(name)) {
      element[name] = value;
    } else if (value == null || (value === false && !name.startsWith("aria-"))) {
      element.removeAttribute(name);
    } else {
      const text = value === true && !name.startsWith("aria-") ? "" : String(value);
      if (element.getAttribute(name) !== text) element.setAttribute(name, text);
    }
  }
  return element;
}

/** Wrap `draw` so that it runs only when its arguments differ, which keeps focus and scrolling. */
export function whenChanged(draw) {
  let last;
  return (...values) => {
    const key = JSON.stringify(values);
    if (key === last) return;
    last = key;
    draw(...values);
  };
}

function build(create, selector, parts) {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  if (classes.length) element.classList.add(...classes);
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  element.append(...nodes(parts));
  return set(element, attributes);
}

function nodes(children) {
  return children.flat(Infinity).filter((child) => child || child === 0);
}
