import { page } from "./data.js";
import { find, make } from "./dom.js";
/** @import { Playhead } from "./playhead.js" */

/** In milliseconds. Browsers limit how often the address may change. */
const ADDRESS_DELAY = 300;

/**
 * Joins the buttons, the timeline and the address to the playhead. Returns what updates them.
 * @param {Playhead} playhead
 */
export function connectControls(playhead) {
  const play = find("#play", HTMLElement);
  play.onclick = () => playhead.toggle();
  find("#back", HTMLElement).onclick = () => playhead.stopAt(playhead.frame - 1);
  find("#forward", HTMLElement).onclick = () => playhead.stopAt(playhead.frame + 1);

  const speed = find("#speed", HTMLSelectElement);
  speed.append(...page.speeds.map((it) => new Option(`${it} frames/s`)));
  speed.onchange = () => playhead.setSpeed(speed.selectedIndex);

  const [timeline, typed] = [find("#timeline", HTMLInputElement), find("#frame", HTMLInputElement)];
  timeline.max = typed.max = `${playhead.frames}`;
  timeline.oninput = () => playhead.seek(timeline.valueAsNumber);
  typed.onfocus = () => {
    playhead.stopAt(playhead.frame);
    typed.select();
  };
  typed.onchange = () => playhead.stopAt(typed.value ? typed.valueAsNumber : playhead.frame);
  typed.onkeydown = ({ key }) => {
    if (key === "Escape") typed.value = `${playhead.frame}`;
    if (key === "Escape" || key === "Enter") typed.blur();
  };
  // By the time of this event, `writeAddress` may have put the frame before back.
  addEventListener("hashchange", ({ newURL }) => playhead.stopAt(frameInAddress(newURL)));

  const remark = find("#remark", HTMLElement);
  let [timer, speedShown] = [0, -1];
  return () => {
    play.textContent = playhead.isPlaying ? "Pause" : "Play";
    remark.textContent = playhead.remark;
    // Setting it at every frame would undo a choice in the open list.
    if (speedShown !== playhead.speed) speed.selectedIndex = speedShown = playhead.speed;
    timeline.value = typed.value = `${playhead.frame}`;
    clearTimeout(timer);
    if (!playhead.isPlaying) timer = setTimeout(() => writeAddress(playhead), ADDRESS_DELAY);
  };
}

/** The frame that the address names, or else the one that the page opens at. */
export function frameInAddress(address = location.href) {
  return Number(/#frame=(\d+)$/.exec(address)?.[1] ?? page.firstShown);
}

/** @param {Playhead} playhead */
function writeAddress({ frame }) {
  if (frame !== frameInAddress()) history.replaceState(null, "", `#frame=${frame}`);
}

/**
 * A link to a frame, which brings the player into view. Back returns to the frame that was left.
 * @param {number} frame
 * @param {string} text
 * @param {Playhead} playhead
 */
export function linkTo(frame, text, playhead) {
  const onclick = () => {
    writeAddress(playhead);
    playhead.stopAt(frame);
    find("#stages", HTMLElement).scrollIntoView();
  };
  return make("a", { href: `#frame=${frame}`, onclick }, text);
}
