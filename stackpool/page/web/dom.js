// Views describe the page with `h`, and `patch` makes it so. Elements are kept where they can be,
// so that an answer arriving never costs a tap, the focus or half a typed word. Strings only ever
// become text nodes.

const SVG = "http://www.w3.org/2000/svg";
const described = new WeakMap();

/** An element. `name` is a tag with its classes: "button.primary". */
export function h(name, props, ...children) {
  const [tag, ...classes] = name.split(".");
  const names = [classes, props?.class].flat().filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children: children.flat(Infinity) };
}

export const icon = (name, kind = "icon") =>
  h(`svg.${kind}`, { "aria-hidden": true }, h("use", { href: `#${name}` }));

function setProp(node, name, value) {
  if (name.startsWith("on")) node[name] = value || null;
  else if (name === "style") node.style.cssText = value ?? "";
  else if (name === "value" || name === "checked") {
    if (node[name] !== value) node[name] = value ?? "";
  } else if (value == null || (value === false && !name.startsWith("aria-"))) {
    node.removeAttribute(name);
  } else node.setAttribute(name, value);
}

function update(parent, node, wanted) {
  if (!wanted?.tag) {
    // What is left out keeps its place as empty text, so that its neighbours keep theirs.
    const text = wanted || wanted === 0 ? String(wanted) : "";
    if (node?.nodeType !== Node.TEXT_NODE) return new Text(text);
    if (node.data !== text) node.data = text;
    return node;
  }
  let old = node && described.get(node);
  if (old?.tag !== wanted.tag || old.props.key !== wanted.props.key) {
    const drawn = wanted.tag === "svg" || parent.namespaceURI === SVG;
    node = drawn ? document.createElementNS(SVG, wanted.tag) : document.createElement(wanted.tag);
    old = { props: {} };
  }
  patch(node, wanted.children);
  for (const name of Object.keys({ ...old.props, ...wanted.props })) {
    const value = wanted.props[name];
    if (name !== "key" && (value !== old.props[name] || name === "value" || name === "checked")) {
      setProp(node, name, value);
    }
  }
  described.set(node, wanted);
  return node;
}

export function patch(parent, children) {
  children.forEach((child, place) => {
    const node = parent.childNodes[place];
    const next = update(parent, node, child);
    if (!node) parent.append(next);
    else if (next !== node) node.replaceWith(next);
  });
  while (parent.childNodes.length > children.length) parent.lastChild.remove();
}

/** Ask for the page to be drawn again. */
export const redraw = () => dispatchEvent(new Event("redraw"));
