/** Calls a worker that answers each {id, …} with {id, result} or {id, error}. One that breaks is started afresh. */
export class WorkerClient {
  onNews = () => {};
  #script;
  #options;
  #worker;
  #calls = new Map();
  #lastId = 0;

  constructor(script, options) {
    this.#script = new URL(script, import.meta.url);
    this.#options = options;
  }

  start() {
    if (this.#worker) return;
    this.#worker = new Worker(this.#script, this.#options);
    this.#worker.onerror = () => this.#stop("Part of the page could not be loaded. Check your connection.");
    this.#worker.onmessage = ({ data: { id, result, error, broken, news } }) => {
      if (news) return this.onNews(news);
      if (broken) return this.#stop(broken);
      const { resolve, reject } = this.#calls.get(id);
      this.#calls.delete(id);
      error ? reject(new Error(error)) : resolve(result);
    };
  }

  call(message) {
    this.start();
    const id = ++this.#lastId;
    this.#worker.postMessage({ id, ...message });
    return new Promise((resolve, reject) => this.#calls.set(id, { resolve, reject }));
  }

  #stop(sentence) {
    this.#worker.terminate();
    this.#worker = null;
    this.onNews({ loading: null });
    for (const { reject } of this.#calls.values()) reject(new Error(sentence));
    this.#calls.clear();
  }
}
