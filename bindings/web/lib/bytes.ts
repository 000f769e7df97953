/** Reads a URL. Node's `fetch` cannot read a file, so its own module does that. */
export async function readBytes(url: URL): Promise<Uint8Array> {
  if (url.protocol === "file:" && isNode()) {
    return (await nodeModule<typeof import("node:fs/promises")>("fs/promises")).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) {
    throw new Error(`the server answers ${response.status}`);
  }
  return new Uint8Array(await response.arrayBuffer());
}

/** A string is from the page's address; or in Node, a path unless it starts as a URL does. */
export async function toUrl(place: string | URL): Promise<URL> {
  if (place instanceof URL || /^(https?|file):/.test(place)) {
    return new URL(place);
  }
  return isNode()
    ? (await nodeModule<typeof import("node:url")>("url")).pathToFileURL(place)
    : new URL(place, globalThis.document?.baseURI ?? location.href);
}

function isNode(): boolean {
  return typeof process === "object" && typeof process.versions?.node === "string";
}

/** The name is put together here, so that a bundler for browsers leaves it alone. */
function nodeModule<T>(name: string): Promise<T> {
  return import(/* @vite-ignore */ /* webpackIgnore: true */ `node:${name}`) as Promise<T>;
}
