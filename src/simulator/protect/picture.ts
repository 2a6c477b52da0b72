import { createRequire } from 'node:module';
import { recordsIn } from '../../common/json.js';
import { Answer, type Row } from '../simulated-app.js';

const WIDTH = 640;
const HEIGHT = 360;

/** Positions and sizes run from 0 to 1. Colours are 0xRRGGBB. */
class Canvas {
  readonly data = Buffer.alloc(WIDTH * HEIGHT * 4);

  box(colour: number, left: number, top: number, right: number, bottom: number): void {
    const pixel = Buffer.of(colour >> 16, (colour >> 8) & 255, colour & 255, 255);
    const [from, to] = [Math.round(left * WIDTH), Math.round(right * WIDTH)];
    for (let y = Math.round(top * HEIGHT); y < Math.round(bottom * HEIGHT); y++) {
      this.data.fill(pixel, (y * WIDTH + from) * 4, (y * WIDTH + to) * 4);
    }
  }

  /** A shape that is the same on both sides of `x`. `halfWidth` goes from its top (0) to its foot (1). */
  shape(
    colour: number,
    x: number,
    top: number,
    foot: number,
    halfWidth: (at: number) => number,
  ): void {
    for (let y = top; y < foot; y += 1 / HEIGHT) {
      const half = halfWidth((y - top) / (foot - top));
      this.box(colour, x - half, y, x + half, Math.min(1, y + 1.5 / HEIGHT));
    }
  }

  disc(colour: number, x: number, y: number, radius: number): void {
    const across = (radius * HEIGHT) / WIDTH;
    this.shape(
      colour,
      x,
      y - radius,
      y + radius,
      (at) => across * Math.sqrt(1 - (2 * at - 1) ** 2),
    );
  }
}

const SUBJECTS: Record<string, (canvas: Canvas) => void> = {
  person(canvas) {
    canvas.disc(0xe8b98f, 0.5, 0.56, 0.04);
    canvas.box(0x1f5fbf, 0.472, 0.6, 0.528, 0.77);
    canvas.box(0x22252b, 0.478, 0.77, 0.497, 0.92);
    canvas.box(0x22252b, 0.503, 0.77, 0.522, 0.92);
  },
  vehicle(canvas) {
    canvas.shape(0xf4f4f4, 0.74, 0.68, 0.77, (at) => 0.06 + at * 0.03);
    canvas.shape(0x35506b, 0.74, 0.7, 0.76, (at) => 0.052 + at * 0.02);
    canvas.box(0xf4f4f4, 0.61, 0.77, 0.87, 0.86);
    for (const x of [0.66, 0.82]) canvas.disc(0x1b1b1b, x, 0.87, 0.045);
  },
  package(canvas) {
    canvas.box(0xb98a50, 0.27, 0.76, 0.35, 0.86);
    canvas.box(0xead9b5, 0.305, 0.76, 0.315, 0.86);
  },
  animal(canvas) {
    canvas.box(0xc9712c, 0.46, 0.8, 0.54, 0.86);
    canvas.disc(0xc9712c, 0.55, 0.79, 0.035);
    for (const x of [0.46, 0.528]) canvas.box(0xc9712c, x, 0.86, x + 0.012, 0.91);
    canvas.box(0xc9712c, 0.452, 0.73, 0.461, 0.82);
  },
};

/** A house and a tree, with the camera's privacy zones over them. */
export function picture(camera: Row, subjects: readonly unknown[]): Answer {
  const canvas = new Canvas();
  canvas.box(0x9ccdf2, 0, 0, 1, 0.62);
  canvas.disc(0xffe066, 0.88, 0.16, 0.08);
  canvas.box(0x62a552, 0, 0.62, 1, 1);
  canvas.shape(0xb9b6ae, 0.5, 0.62, 1, (at) => 0.03 + at * 0.1);
  canvas.box(0xf0e2c8, 0.1, 0.36, 0.42, 0.7);
  canvas.shape(0xa5432f, 0.26, 0.14, 0.37, (at) => at * 0.19);
  for (const x of [0.13, 0.32]) canvas.box(0x4a7fae, x, 0.44, x + 0.07, 0.55);
  canvas.box(0x5b3a22, 0.23, 0.5, 0.29, 0.7);
  canvas.box(0x6b4a2b, 0.69, 0.45, 0.71, 0.66);
  canvas.disc(0x2f7a3b, 0.7, 0.36, 0.15);
  for (const subject of subjects) SUBJECTS[String(subject)]?.(canvas);

  for (const zone of recordsIn(camera.privacyZones)) {
    const points = zone.points as [number, number][];
    const [xs, ys] = [points.map(([x]) => x), points.map(([, y]) => y)];
    canvas.box(0, Math.min(...xs), Math.min(...ys), Math.max(...xs), Math.max(...ys));
  }
  // Loaded on first use, and routes answer synchronously.
  const { encode } = createRequire(import.meta.url)('jpeg-js') as typeof import('jpeg-js');
  const { data } = encode({ data: canvas.data, width: WIDTH, height: HEIGHT }, 80);
  return new Answer(200, data, { 'content-type': 'image/jpeg' });
}

export function snapshot(camera: Row): Answer {
  const usual: Record<string, string[]> = { Driveway: ['vehicle'], 'Back Yard': ['animal'] };
  return picture(camera, usual[String(camera.name)] ?? ['person', 'package']);
}
