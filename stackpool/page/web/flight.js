// Keeping the page for use with no network, and telling the player whether that has worked.
// The service worker, offline.js, does the keeping. A new version waits for the next load.

import { tell } from "./store.js";

const workers = navigator.serviceWorker; // which plain HTTP lacks, except on this computer
const version = import.meta.url.split("/").at(-2);

const cannot = (cause) => tell({ flight: `Not ready for flight mode: ${cause}.` });

/** A worker becomes active only once it holds every file. */
async function register() {
  if (!workers.controller) tell({ flight: "Getting ready for flight mode. Stay online…" });
  try {
    await workers.register("offline.js");
  } catch {
    if (await workers.getRegistration().then((found) => found?.active)) return;
    cannot((await globalThis.hostFault(["offline.js"])) ?? "this browser will not keep the page");
  }
}

export function keepOffline() {
  if (!workers)
    return cannot(isSecureContext ? "this browser cannot keep pages" : "it needs HTTPS");
  workers.addEventListener("controllerchange", async () => {
    const reply = await fetch("./").catch(() => null); // The host may be out of reach by now.
    if (reply && !(await reply.text()).includes(version)) tell({ update: true });
  });
  let ready = false;
  // The worker's only message is that it could not fetch everything.
  workers.onmessage = async () => {
    const cause = await globalThis.hostFault();
    if (!ready) cannot(cause ?? "the download was cut short. Reload to try again");
  };
  workers.ready.then(() => {
    ready = true;
    tell({ flight: "Ready for flight mode." });
  });
  addEventListener("online", () => ready || register());
  register();
}
