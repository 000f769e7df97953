// Starts `antics lsp`, and starts it again when the setting for its path changes.

import { homedir } from "node:os";
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

const SETTING = "antics.path";

let client: LanguageClient | undefined;
/** Starts and stops wait for one another. */
let queue: Promise<void> = Promise.resolve();

function program(): string {
  const path = workspace.getConfiguration().get<string>(SETTING)?.trim() || "antics";
  const folder = workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  return path.replace(/^~(?=[/\\])/, homedir).replace("${workspaceFolder}", () => folder);
}

async function stop(): Promise<void> {
  const last = client;
  client = undefined;
  // One that never started, or has died, cannot be stopped.
  await last?.dispose().catch(() => undefined);
}

async function explain(command: string): Promise<void> {
  const message = `Cannot run "${command} lsp". Install Antics, or give its path in the setting ${SETTING}.`;
  if (await window.showErrorMessage(message, "Open Settings")) {
    await commands.executeCommand("workbench.action.openSettings", SETTING);
  }
}

async function start(): Promise<void> {
  const command = program();
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "antics" }));
  client = new LanguageClient("antics", "Antics", { command, args: ["lsp"] }, { documentSelector });
  await client.start().catch(() => void explain(command));
}

function restart(): Promise<void> {
  return (queue = queue.then(stop).then(start));
}

export function activate(context: ExtensionContext): Promise<void> {
  context.subscriptions.push(
    commands.registerCommand("antics.restart", restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
  );
  return restart();
}

export function deactivate(): Promise<void> {
  return (queue = queue.then(stop));
}
