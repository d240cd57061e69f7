import { CycloramaError, messageOf } from '../../core/errors.ts';
import { startThread, type Thread } from '../../files/worker/thread.ts';
import { Geometry, type GeometryData } from '../../geometry/geometry.ts';
import { motionOf, withDeformers } from './motion.ts';
import { type FromWorker, MAX_TRIANGLES, type MeshData, MIN_TRIANGLES, type ToWorker } from './protocol.ts';

export { MAX_LEVELS, MAX_TRIANGLES, MIN_TRIANGLES } from './protocol.ts';

export interface Level {
  geometry: Geometry;
  /** The most that it strays, in the geometry's own units. */
  error: number;
}

interface Job {
  data: GeometryData;
  triangles: number;
  resolve(levels: Level[]): void;
  reject(error: Error): void;
}

/** Small geometries share a message up to this total. */
const TRIANGLES_A_MESSAGE = 50_000;
/** The page gets a turn after this much copying. */
const BYTES_A_TURN = 2 ** 23;
/** An idle worker is then ended, which returns its memory. */
const IDLE_MILLISECONDS = 1000;

/** Simplifies geometries in one worker, which exists only while there is work. */
export class LevelBuilder {
  readonly #waiting: Job[] = [];
  #running: Job[] | null = null;
  #thread: Thread<ToWorker, FromWorker> | null = null;
  #idle?: ReturnType<typeof setTimeout>;
  #disposed = false;

  /**
   * Coarser and coarser levels of the geometry as it is now; none if nothing is gained, or once disposed.
   * Rejects if the worker cannot start or runs out of memory.
   */
  build(geometry: Geometry): Promise<Level[]> {
    const triangles = geometry.triangleCount;
    if (this.#disposed || triangles < MIN_TRIANGLES || triangles > MAX_TRIANGLES) return Promise.resolve([]);
    return new Promise((resolve, reject) => {
      this.#waiting.push({ data: geometry.values, triangles, resolve, reject });
      if (!this.#running) void this.#work();
    });
  }

  dispose(): void {
    this.#disposed = true;
    this.#stop();
    for (const job of [...(this.#running ?? []), ...this.#waiting.splice(0)]) job.resolve([]);
  }

  async #work(): Promise<void> {
    clearTimeout(this.#idle);
    this.#running = [];
    // Lets the rest of this frame's requests join the first message.
    await Promise.resolve();
    while (this.#waiting.length > 0) {
      const jobs = this.#nextJobs();
      this.#running = jobs;
      const results = await this.#ask(jobs).catch((error) => jobs.map(() => messageOf(error)));
      if (this.#disposed) return;
      for (const [index, job] of jobs.entries()) settle(job, results[index]);
      if (results.some((result) => typeof result === 'string')) this.#stop();
    }
    this.#running = null;
    this.#thread?.hold(false);
    this.#idle = setTimeout(() => this.#stop(), IDLE_MILLISECONDS);
    this.#idle.unref?.();
  }

  #nextJobs(): Job[] {
    let triangles = 0;
    const over = this.#waiting.findIndex((job) => {
      triangles += job.triangles;
      return triangles > TRIANGLES_A_MESSAGE;
    });
    return this.#waiting.splice(0, over < 0 ? this.#waiting.length : Math.max(over, 1));
  }

  async #ask(jobs: Job[]): Promise<FromWorker> {
    const { code } = await import('./worker.generated.ts');
    const { meshes, buffer } = await pack(jobs.map((job) => job.data));
    if (this.#disposed) return [];
    this.#thread ??= startThread<ToWorker, FromWorker>(code);
    const thread = this.#thread;
    thread.hold(true);
    return new Promise((resolve, reject) => {
      thread.listen(resolve);
      thread.onCrash((reason) => reject(new Error(reason)));
      thread.send(meshes, [buffer]);
    });
  }

  #stop(): void {
    clearTimeout(this.#idle);
    this.#thread?.stop();
    this.#thread = null;
  }
}

function settle(job: Job, result: FromWorker[number]): void {
  if (typeof result === 'string') {
    const remedy = 'It may not fit in memory; a Content-Security-Policy must allow blob: workers.';
    job.reject(new CycloramaError('worker-failed', `a mesh could not be simplified (${result})`, { remedy }));
    return;
  }
  job.resolve(result.map(({ mesh, error }) => ({ geometry: new Geometry(withDeformers(mesh, job.data)), error })));
}

/** Copies the arrays into one buffer that can be moved. Sending a view would copy all of the buffer behind it. */
async function pack(sources: GeometryData[]): Promise<{ meshes: MeshData[]; buffer: ArrayBuffer }> {
  type Numbers = Float32Array | Uint32Array | Uint16Array;
  const arrays = sources.map((data) =>
    Object.entries({ ...data, joints: null, weights: null, motion: motionOf(data) }).filter(
      (entry): entry is [string, Numbers] => ArrayBuffer.isView(entry[1]),
    ),
  );
  const buffer = new ArrayBuffer(arrays.flat().reduce((bytes, [, array]) => bytes + array.length * 4, 0));
  const meshes: MeshData[] = [];
  let offset = 0;
  let turnEnds = BYTES_A_TURN;
  for (const named of arrays) {
    const mesh: Record<string, Numbers> = {};
    for (const [name, array] of named) {
      mesh[name] = new (name === 'indices' ? Uint32Array : Float32Array)(buffer, offset, array.length);
      for (let start = 0; start < array.length; start += BYTES_A_TURN / 4) {
        const piece = array.subarray(start, start + BYTES_A_TURN / 4);
        mesh[name].set(piece, start);
        offset += piece.length * 4;
        if (offset < turnEnds) continue;
        turnEnds = offset + BYTES_A_TURN;
        await new Promise((resume) => setTimeout(resume));
      }
    }
    meshes.push(mesh as MeshData);
  }
  return { meshes, buffer };
}
