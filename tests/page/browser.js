// What the tests and the benchmark share: the binary, a scratch folder and headless Chromium.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";

export const binary = resolve(process.env.MAZEBOT ?? "target/debug/mazebot");
export const folder = mkdtempSync(join(tmpdir(), "mazebot-page-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Runs mazebot in the scratch folder, and gives its stdout. The words may be a list. */
export function mazebot(words, status = 0) {
  const args = Array.isArray(words) ? words : words.split(" ");
  const ended = spawnSync(binary, args, { cwd: folder, encoding: "utf8" });
  if (ended.status !== status) throw new Error(`${words}: ${ended.error ?? ended.stderr}`);
  return ended.stdout;
}

export function launch() {
  const onPath = () => execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath() });
}
