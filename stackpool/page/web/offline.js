// The service worker. `stackpool site` puts VERSION, FILES and SERVED above this line.
// Each version's files have a folder of their own, so a page that is open never gets a mixture.

const SERVER_MS = 1000; // the wait for `serve` before the kept page is used, chosen by judgement
const OWN = `stackpool ${registration.scope} `;
const MADE = `stackpool sheets ${registration.scope}`;

async function install() {
  const cache = await caches.open(OWN + VERSION);
  try {
    await cache.addAll(FILES.map((file) => new Request(file, { cache: "no-cache" })));
    // A host may still be sending the old index. The browser tries again at the next visit.
    const index = await (await cache.match("./")).text();
    if (!index.includes(VERSION)) throw new Error("The site is being updated.");
  } catch (error) {
    await caches.delete(OWN + VERSION);
    for (const page of await clients.matchAll({ includeUncontrolled: true })) page.postMessage("");
    throw error;
  }
  await skipWaiting();
}

async function activate() {
  // The version before stays, for a page that is still open.
  const older = (await caches.keys()).filter((n) => n.startsWith(OWN) && n !== OWN + VERSION);
  await Promise.all(older.slice(0, -1).map((name) => caches.delete(name)));
  await clients.claim();
}

/** A sheet that the server made is kept, for when the server has gone. */
async function madeSheet(request) {
  const cache = await caches.open(MADE);
  const kept = await cache.match(request);
  if (kept) return kept;
  const reply = await fetch(request);
  if (reply.ok) await cache.put(request, reply.clone());
  return reply;
}

async function answer(request) {
  const path = request.url.slice(registration.scope.length).split(/[?#]/)[0];
  if (path === "sheet") return madeSheet(request);
  const isIndex = ["", "index.html"].includes(path);
  if (isIndex && SERVED) {
    // The port may have passed to another deck, or to another program altogether.
    const late = new Promise((resolve) => setTimeout(resolve, SERVER_MS));
    const sent = fetch(request.url, { redirect: "manual" }).catch(() => null);
    const reply = await Promise.race([sent, late]);
    if (reply && reply.status < 500) return reply;
  }
  const file = isIndex ? registration.scope : request;
  const find = (cacheName) => caches.match(file, { cacheName, ignoreVary: true });
  const kept = (await find(OWN + VERSION)) ?? (await find());
  if (!kept) return fetch(request);
  // Some hosts redirect NAME.html to NAME, and a browser will not open a page that was kept so.
  return kept.redirected ? new Response(kept.body, kept) : kept;
}

addEventListener("install", (event) => event.waitUntil(install()));
addEventListener("activate", (event) => event.waitUntil(activate()));
addEventListener("fetch", (event) => {
  if (event.request.method === "GET") event.respondWith(answer(event.request));
});
