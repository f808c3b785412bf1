// Keeps the static site on the device. `oneaway site` puts VERSION and FILES above this line.
//
// Every file but the home page is named by its content, so versions share one cache and never mix. A version
// takes over only once it is whole, and the old one's files go when no page is using them.

const root = registration.scope;
const opening = () => caches.open(`oneaway ${root}`);
const home = `${root}?version=${VERSION}`;
const wanted = FILES.map((path) => root + path);
const AT_ONCE = 4;
const pages = async () => (await clients.matchAll({ includeUncontrolled: true })).filter(({ url }) => url.startsWith(root));

async function saveEverything() {
  const cache = await opening();
  const kept = new Set((await cache.keys()).map(({ url }) => url));
  const missing = wanted.filter((url) => !kept.has(url));
  const work = async () => {
    for (let url; (url = missing.pop()); ) {
      const response = await fetch(url, { priority: "low" });
      const isHomePage = response.headers.get("Content-Type")?.includes("html");
      if (!response.ok || isHomePage) throw new Error(`${url} is missing`);
      await cache.put(url, response);
      if (missing.length % 32 === 1) for (const page of await pages()) page.postMessage(1 - missing.length / wanted.length);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));
  const page = await (await fetch(root, { cache: "reload" })).text();
  if (!page.includes(VERSION)) throw new Error("The host is still sending another version's home page");
  await cache.put(home, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await skipWaiting();
}

async function dropOldFiles() {
  const inUse = (await pages()).length > 1;
  // A newer version may be on its way into the cache.
  const update = await registration.update().catch(() => registration);
  if (inUse || update.installing || update.waiting) return;
  const cache = await opening();
  const needed = new Set([home, ...wanted]);
  for (const { url } of await cache.keys()) {
    if (url.startsWith(root) && !needed.has(url) && !url.includes(VERSION)) await cache.delete(url);
  }
}

oninstall = (event) => event.waitUntil(saveEverything());
onactivate = (event) => event.waitUntil(clients.claim());
onmessage = (event) => event.data.includes(VERSION) && event.waitUntil(dropOldFiles());
onfetch = (event) => {
  const { request } = event;
  if (!request.url.startsWith(root)) return;
  const isHome = ["", "index.html"].includes(request.url.slice(root.length).split(/[?#]/)[0]);
  event.respondWith(opening().then(async (cache) => (await cache.match(isHome ? home : request.url)) ?? fetch(request)));
};
