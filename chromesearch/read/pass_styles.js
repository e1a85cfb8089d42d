// A stalled stylesheet holds up the parser, and one that a script adds does not. So each gives way to its own copy.
(stalled) => {
  const copies = (globalThis.copies ??= new WeakSet());
  for (const link of document.querySelectorAll("link[rel~=stylesheet]")) {
    const holdsUp = !link.sheet && stalled.includes(link.href.split("#")[0]) && matchMedia(link.media || "all").matches;
    if (holdsUp && !copies.has(link)) {
      const copy = link.cloneNode();
      for (const type of ["load", "error"]) copy.addEventListener(type, () => link.dispatchEvent(new Event(type)));
      copies.add(copy);
      link.replaceWith(copy);
    }
  }
}
