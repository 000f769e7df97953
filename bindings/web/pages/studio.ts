import { fromFragment, toFragment, type Linked } from "./link.js";
import start, { Studio, type Files, type Page } from "./wasm/studio.js";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const status = document.querySelector("p") as HTMLElement;
let studio: Studio | undefined;
/** Each change of the address waits for the one before. */
let keeping: Promise<void> = Promise.resolve();

/** It stays until it is clicked. */
function say(text: string): void {
  status.textContent = text;
  status.hidden = false;
}

async function linked(): Promise<Linked | undefined> {
  try {
    return await fromFragment(location.hash);
  } catch {
    say("This link is damaged or cut off, so its model cannot be opened. Click here to go on.");
    return undefined;
  }
}

/** The first that is a model or a recording is opened, with the others beside it. */
async function open(chosen: FileList | null | undefined): Promise<void> {
  const read = async (file: File): Promise<Files[0]> => [file.name, new Uint8Array(await file.arrayBuffer())];
  const files = await Promise.all(Array.from(chosen ?? [], read));
  const rank = ([name]: Files[0]): number => (/\.(antics|scxml|rec)$/i.test(name) ? 0 : 1);
  studio?.open(
    undefined,
    files.sort((a, b) => rank(a) - rank(b)),
  );
}

const page: Page = {
  download(name: string, bytes: Uint8Array): void {
    const href = URL.createObjectURL(new Blob([bytes as BlobPart]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  chooseFiles(): void {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
    input.onchange = (): Promise<void> => open(input.files);
    input.click();
  },
  keep(example: string | undefined, files: Files): void {
    keeping = keeping
      .then(async () => history.replaceState(null, "", await toFragment({ example, files })))
      .catch(() => say("This model is too large for a link. Save it before you leave."));
  },
  address: (): string => location.href,
};

status.onclick = (): void => {
  status.hidden = true;
  canvas.focus();
};
addEventListener("drop", (event) => void open(event.dataTransfer?.files), { capture: true });
addEventListener("hashchange", async () => {
  const link = await linked();
  studio?.open(link?.example, link?.files ?? []);
});

try {
  await start({ module_or_path: new URL("./wasm/studio_bg.wasm", import.meta.url) });
  status.hidden = true;
  const link = await linked();
  studio = await Studio.start(canvas, page, link?.example, link?.files ?? []);
  canvas.focus();
} catch (error) {
  say(`The studio cannot start; it needs WebAssembly and WebGL. ${String(error)}`);
}
