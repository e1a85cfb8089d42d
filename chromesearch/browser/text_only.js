// Runs before the page is parsed. Refused by a policy, images and fonts never leave the renderer, which is far
// cheaper than pausing each request. The policy outlasts the elements that brought it.
if (window === top && performance.getEntriesByType("navigation")[0]?.responseStatus === 200 && !document.firstChild) {
  const [root, head, policy] = ["html", "head", "meta"].map((tag) => document.createElement(tag));
  policy.httpEquiv = "Content-Security-Policy";
  policy.content = "img-src data: blob:; font-src 'none'; media-src 'none'";
  document.appendChild(root).appendChild(head).appendChild(policy);
  root.remove();
}
