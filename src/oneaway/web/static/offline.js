// Hands the static site to its service worker, which downloads whatever the first advice did not need.

import { address } from "./downloads.js";
import { state, update } from "./state.js";

export async function keepOffline() {
  try {
    navigator.serviceWorker.onmessage = ({ data: share }) => state.offline !== 1 && update({ offline: share });
    await navigator.serviceWorker.register(address("service-worker.js"));
    const { active } = await navigator.serviceWorker.ready;
    update({ offline: 1 });
    active.postMessage(import.meta.url);
  } catch {
    update({ offline: null }); // no HTTPS, or a private window: the site still works online
  }
}
