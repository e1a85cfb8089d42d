// The address and initiator of each request that this frame has finished since the last call.
() => {
  // The page's own buffer of timings is small, and it may clear it.
  const log = (globalThis.timings ??= { entries: [], observers: [], observed: new WeakSet() });
  const observe = (scope) => {
    if (log.observed.has(scope.document)) return;
    log.observed.add(scope.document);
    const observer = new scope.PerformanceObserver((list) => log.entries.push(...list.getEntries()));
    observer.observe({ type: "resource", buffered: true });
    log.observers.push(observer);
  };
  observe(globalThis);
  // A blank frame's requests are made in this page's name.
  for (const frame of document.querySelectorAll("iframe")) {
    if (frame.contentDocument?.URL.startsWith("about:")) observe(frame.contentWindow);
  }
  for (const observer of log.observers) log.entries.push(...observer.takeRecords());
  return log.entries.splice(0).map((entry) => [entry.name, entry.initiatorType]);
}
