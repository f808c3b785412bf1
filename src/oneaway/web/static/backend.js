// Calls play's views: on the server or, on the static site, in a worker that runs the same Python.

import settings from "./settings.js";
import { WorkerClient } from "./worker-client.js";

/** POST `body`, or GET without one. A refusal throws the server's own sentence. */
export async function request(path, body) {
  const post = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new Error("The server is not answering. Is oneaway serve still running?");
  });
  if (response.ok) return response.json();
  const refusal = await response.json().catch(() => ({}));
  throw new Error(refusal.detail ?? "The server failed. Please try again.");
}

export const python = settings.site && new WorkerClient("python-worker.js", { type: "module" });

export const view = (name, body) => (python ? python.call({ name, body }) : request(`api/${name}`, body));
