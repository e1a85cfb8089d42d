// Tells the person why this window opened. It takes no clicks, so it is never in a challenge's way.
(host) => {
  if (!host || globalThis.banner?.isConnected || !document.body) return;
  globalThis.banner = document.createElement("div");
  const note = banner.attachShadow({ mode: "closed" }).appendChild(document.createElement("div"));
  note.textContent = `chromesearch: ${host} wants a person. Pass the check and this window closes by itself, or close it to give up.`;
  note.style.cssText =
    "position:fixed;left:0;right:0;bottom:0;z-index:2147483647;pointer-events:none;padding:12px;" +
    "background:#174ea6;color:#fff;font:16px system-ui,sans-serif;text-align:center";
  document.documentElement.append(banner);
}
