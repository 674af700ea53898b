// If the page cannot start, this says why. `stackpool site` writes it into index.html, below FILES,
// so that it runs even when no other file does. It keeps to what old browsers understand.

/** Gives what is wrong with the way that the host sends these files, or null. */
window.hostFault = async (files) => {
  for (const file of files || FILES) {
    const reply = await fetch(file, { cache: "no-cache" }).catch(() => null);
    if (!reply) return "the network went before the page had loaded";
    if (!reply.ok) return `the host lacks ${file} (error ${reply.status})`;
    const type = reply.headers.get("Content-Type") || "no type";
    if (file.endsWith(".js") && !/(java|ecma)script/.test(type)) {
      return `the host sends ${file} as ${type}, and not as text/javascript`;
    }
  }
  return null;
};

async function explain() {
  const message = document.getElementById("starting");
  if (!message) return; // The page has started.
  let cause = "it was opened as a file. Put it on a web host, or use stackpool serve";
  if (location.protocol !== "file:") {
    // Some hosts send a folder's index without adding the slash that its other files need.
    const folder = `${location.pathname}/`;
    const reply = !/(\/|\.html|\/index)$/.test(location.pathname) && (await fetch(folder));
    if (reply && new URL(reply.url).pathname === folder) {
      return location.replace(folder + location.search + location.hash);
    }
    cause = reply ? "the host drops the last slash of its address" : await window.hostFault();
  }
  const old = "this browser may be too old. It needs Safari 15.4, Chrome 97 or Firefox 114";
  message.textContent = `Stackpool cannot start: ${cause || old}.`;
}

// By the time that the page has loaded, it has either started or failed to.
addEventListener("load", explain);
