// A thumb often taps twice. The second tap would land on whatever the first one put there.

// A tap this soon after another, and this near it, is taken for a stray. Both are judgements.
const STRAY_MS = 400;
const STRAY_PIXELS = 24;

let last = null;

function guard(event) {
  const control = event.target.closest("button, a, summary");
  if (!event.detail) return; // a key, or a screen reader
  const { clientX: x, clientY: y, timeStamp: at } = event;
  if (last && at - last.at < STRAY_MS && Math.hypot(x - last.x, y - last.y) < STRAY_PIXELS) {
    const { left, right, top, bottom } = last.box;
    const repeats = control === last.control && control.hasAttribute("data-repeats");
    if (x >= left && x <= right && y >= top && y <= bottom && !repeats) {
      event.preventDefault();
      event.stopPropagation();
      return;
    }
  }
  last = control && { x, y, at, control, box: control.getBoundingClientRect() };
}

export const ignoreStrayTaps = () => addEventListener("click", guard, { capture: true });
