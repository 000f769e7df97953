// A model in a page's address: `#example=colony`, `#model=…`, or both for an example that has been edited.
// The model's files are each a line with a length and a name, and then the bytes; all deflated, in base64url.

import type { Files } from "./wasm/studio.js";

export interface Linked {
  example: string | undefined;
  files: Files;
}

/** A short link can inflate to a vast one. */
const MOST_BYTES = 32 << 20;

async function through(parts: (string | Uint8Array)[], stream: GenericTransformStream): Promise<Uint8Array> {
  let count = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, out): void {
      if ((count += chunk.length) > MOST_BYTES) {
        throw new Error("it holds over 32 MiB");
      }
      out.enqueue(chunk);
    },
  });
  const bytes = new Blob(parts as BlobPart[]).stream().pipeThrough<Uint8Array>(stream).pipeThrough(limit);
  return new Uint8Array(await new Response(bytes).arrayBuffer());
}

export async function toFragment({ example, files }: Linked): Promise<string> {
  const fields = new URLSearchParams(example === undefined ? {} : { example });
  if (files.length > 0) {
    const parts = files.flatMap(([name, bytes]) => [`${bytes.length} ${encodeURIComponent(name)}\n`, bytes]);
    const packed = await through(parts, new CompressionStream("deflate"));
    const digits = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
    fields.set("model", digits.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""));
  }
  return `#${fields}`;
}

export async function fromFragment(fragment: string): Promise<Linked> {
  const fields = new URLSearchParams(fragment.slice(1));
  const linked: Linked = { example: fields.get("example") ?? undefined, files: [] };
  const digits = fields.get("model")?.replaceAll("-", "+").replaceAll("_", "/");
  if (digits === undefined) {
    return linked;
  }
  const packed = Uint8Array.from(atob(digits), (letter) => letter.charCodeAt(0));
  for (let rest = await through([packed], new DecompressionStream("deflate")); rest.length > 0;) {
    const start = rest.indexOf(10) + 1;
    const head = /^(\d+) (.*)\n$/.exec(new TextDecoder().decode(rest.subarray(0, start)));
    if (head === null || linked.files.length > 1000) {
      throw new Error("it holds no model");
    }
    linked.files.push([decodeURIComponent(head[2]), rest.slice(start, start + Number(head[1]))]);
    rest = rest.subarray(start + Number(head[1]));
  }
  return linked;
}
