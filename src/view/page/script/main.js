import { addAlignment } from "./alignment.js";
import { connectControls, frameInAddress } from "./controls.js";
import { page } from "./data.js";
import { find, make } from "./dom.js";
import { listenToKeys } from "./keys.js";
import { Playhead } from "./playhead.js";
import { addPlot } from "./plot.js";
import { Run } from "./run.js";
import { Stage } from "./stage.js";
import { writeSummary } from "./summary.js";
import { addLanes } from "./timeline.js";
import { Viewport } from "./viewport.js";

function main() {
  const runs = page.runs.map((data) => new Run(data));
  const viewport = new Viewport(runs);
  const playhead = new Playhead(Math.max(...runs.map((run) => run.frames)), () => {
    runs.forEach((run) => run.seek(playhead.frame));
    alignments.forEach((draw) => draw());
    stages.forEach((stage) => stage.draw());
    plots.forEach((draw) => draw());
    updateControls();
  });
  document.body.classList.toggle("pair", runs.length > 1);

  /** @type {<T>(selector: string, add: (run: Run) => T) => T[]} */
  const addForEachRun = (selector, add) =>
    runs.map((run) => {
      const heading = make("p", { className: "name heading" }, run.data.findings.name);
      find(selector, HTMLElement).append(heading);
      return add(run);
    });
  const alignments = runs.flatMap((run) =>
    run.data.alignment ? [addAlignment(run, run.data.alignment, playhead)] : [],
  );
  document.body.classList.toggle("aligning", alignments.length > 0);
  const stages = runs.map((run) => new Stage(run, viewport, playhead));
  const lanes = addForEachRun("#lanes", (run) => addLanes(run, playhead.frames));
  const plots = addForEachRun("#plots", (run) => addPlot(run, playhead));
  const updateControls = connectControls(playhead);
  stages.forEach((stage, index) => (stage.status.id = index ? "status-against" : "status"));
  writeSummary(playhead);
  listenToKeys(playhead, viewport, stages);

  const drawAll = () => {
    lanes.forEach((draw) => draw());
    playhead.redraw();
  };
  addEventListener("resize", drawAll);
  playhead.frame = Math.max(1, Math.min(frameInAddress(), playhead.frames));
  drawAll();
}

main();
