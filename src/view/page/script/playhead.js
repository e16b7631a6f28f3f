import { page } from "./data.js";
import { clamp } from "./dom.js";

/** Which frame is shown, and how fast that moves. */
export class Playhead {
  frame = 1;
  isPlaying = false;
  /** An index into the page's speeds. */
  speed = page.usualSpeed;
  /** Why the last command did nothing. */
  remark = "";
  #request = 0;

  /**
   * @param {number} frames
   * @param {() => void} redraw
   */
  constructor(frames, redraw) {
    this.frames = frames;
    this.redraw = redraw;
  }

  /** @param {number} frame */
  seek(frame) {
    this.remark = "";
    this.frame = clamp(Math.floor(frame), 1, this.frames);
    this.redraw();
  }

  /** @param {number} frame */
  stopAt(frame) {
    cancelAnimationFrame(this.#request);
    this.isPlaying = false;
    this.seek(frame);
  }

  /**
   * Stops at the next or the previous of `frames`.
   * @param {string} name What they are.
   * @param {number[]} frames
   * @param {1 | -1} way
   */
  stopAtNearest(name, frames, way) {
    const ahead = frames.filter((frame) => way * (frame - this.frame) > 0);
    if (ahead.length) return this.stopAt(ahead.sort((a, b) => way * (a - b))[0]);
    this.remark = `no ${name} that way`;
    this.redraw();
  }

  /** @param {number} speed */
  setSpeed(speed) {
    this.speed = clamp(speed, 0, page.speeds.length - 1);
    this.redraw();
  }

  /** Pauses or plays. From the last frame, it plays from the first. */
  toggle() {
    if (this.isPlaying) return this.stopAt(this.frame);
    this.isPlaying = true;
    this.seek(this.frame === this.frames ? 1 : this.frame);
    let [before, owed] = [performance.now(), 0];
    const tick = (/** @type {number} */ now) => {
      // A hidden tab gets no ticks, and must not leap ahead when it is shown again.
      owed += (clamp(now - before, 0, 250) / 1000) * page.speeds[this.speed];
      const due = Math.floor(owed);
      [before, owed] = [now, owed - due];
      this.#request = requestAnimationFrame(tick);
      if (this.frame + due >= this.frames) this.stopAt(this.frames);
      else if (due) this.seek(this.frame + due);
    };
    this.#request = requestAnimationFrame(tick);
  }
}
