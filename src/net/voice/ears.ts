import { Vector3 } from 'three';
import { SoundSource } from '../../audio/components.ts';
import { Buses } from '../../audio/hearing/buses.ts';
import { distanceGain } from '../../audio/hearing/laws.ts';
import { type Graph, Output, SMOOTHING } from '../../audio/playback/output.ts';
import { PANNERS, type Panner } from '../../audio/playback/panners.ts';
import { VoiceOutlet } from '../../audio/service.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { living, placementOf, scaleOf } from '../../scene/placement.ts';
import { settingsOf } from '../ownership.ts';
import type { Participant } from '../participant.ts';
import type { Observed } from '../plugin.ts';
import { Net } from '../service.ts';
import { Playout } from './playout.ts';
import { blendFrom, levelAt, loudnessOf, PACKET_RATE, Resampler, SILENCE } from './signal.ts';

/** In metres: someone nearer gets no louder, and someone nearer still is in the listener's own place. */
const [NEAREST, INSIDE] = [2, 0.2];
/** In milliseconds: the decoder of someone who has been silent for so long is closed. */
const IDLE = 10_000;
const BUS = 'voice';

/** One person's way from packets to the mix. */
class Speaker {
  heardAt = 0;
  readonly #playout = new Playout();
  readonly #resampler = new Resampler();
  readonly #decoder: AudioDecoder;
  #route: { graph: Graph; gain: GainNode; panner: Panner } | undefined;
  #expected = -1;
  #resumes = true;
  /** The first of those that have just been skipped, which the next starts as, so that there is no click. */
  #skipped: Float32Array | undefined;

  constructor(heard: (level: number) => void) {
    this.#decoder = new AudioDecoder({
      // A bad packet closes it, and the next gets a new one.
      error() {},
      output: (audio) => {
        const [samples, rate] = [new Float32Array(audio.numberOfFrames), audio.sampleRate];
        audio.copyTo(samples, { planeIndex: 0, format: 'f32-planar' });
        audio.close();
        const loudness = loudnessOf(samples);
        heard(levelAt(loudness));
        this.#play(samples, rate, loudness < 2 * SILENCE);
      },
    });
    this.#decoder.configure({ codec: 'opus', sampleRate: 48_000, numberOfChannels: 1 });
  }

  get isBroken(): boolean {
    return this.#decoder.state === 'closed';
  }

  decode(sequence: number, data: Uint8Array): void {
    this.heardAt = performance.now();
    this.#resumes ||= sequence !== this.#expected;
    this.#expected = (sequence + 1) & 0xffff;
    if (this.#decoder.decodeQueueSize < PACKET_RATE)
      this.#decoder.decode(new EncodedAudioChunk({ type: 'key', timestamp: 0, data }));
  }

  aim(graph: Graph, panning: keyof typeof PANNERS, direction: Vector3, level: number): void {
    const { context } = graph;
    if (this.#route?.graph !== graph) {
      this.#route?.panner.node.disconnect();
      const [gain, panner] = [new GainNode(context, { gain: level }), PANNERS[panning](context, direction)];
      gain.connect(panner.node).connect(graph.input);
      this.#route = { graph, gain, panner };
    }
    this.#route.panner.aim(direction);
    this.#route.gain.gain.setTargetAtTime(level, context.currentTime, SMOOTHING);
  }

  #play(decoded: Float32Array, rate: number, quiet: boolean): void {
    if (this.#route?.graph.context.state !== 'running') return;
    const { context } = this.#route.graph;
    const { sampleRate, currentTime } = context;
    const samples = this.#resampler.run(decoded, rate / sampleRate);
    if (samples.length === 0) return;
    const start = this.#playout.place(currentTime, samples.length / sampleRate, { resumes: this.#resumes, quiet });
    this.#resumes = false;
    if (start === null) {
      this.#skipped ??= samples;
      return;
    }
    if (this.#skipped) blendFrom(samples, this.#skipped);
    this.#skipped = undefined;
    const buffer = new AudioBuffer({ length: samples.length, sampleRate });
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(this.#route.gain);
    source.start(Math.round(start * sampleRate) / sampleRate);
  }

  close(): void {
    if (!this.isBroken) this.#decoder.close();
    this.#route?.panner.node.disconnect();
  }
}

/** Plays others' voices from their heads. Packets drive it, and not frames, so it goes on in a hidden tab. */
export class Ears {
  readonly #context: PluginContext<Observed>;
  readonly #heard: (person: Participant, level: number) => void;
  readonly #speakers = new Map<Participant, Speaker>();
  readonly #buses = new Buses();
  /** For an engine with no `audio()`. */
  readonly #own = new Output(undefined, this);
  readonly #sweeper = setInterval(() => this.#sweep(performance.now() - IDLE), IDLE);

  constructor(context: PluginContext<Observed>, heard: (person: Participant, level: number) => void) {
    this.#context = context;
    this.#heard = heard;
  }

  hear(person: Participant, sequence: number, packet: Uint8Array): void {
    let speaker = this.#speakers.get(person);
    if (!speaker || speaker.isBroken) {
      speaker?.close();
      speaker = new Speaker((level) => this.#heard(person, level));
      this.#speakers.set(person, speaker);
    }
    const { engine, warn } = this.#context;
    const outlet = engine.extensions(VoiceOutlet).at(-1);
    const graph = (outlet ?? this.#own).open();
    const { direction, gain } = this.#bearingOf(person);
    this.#buses.read(engine.world, warn);
    if (graph) speaker.aim(graph, outlet?.panning ?? 'hrtf', direction, gain * this.#buses.gainOf(BUS));
    speaker.decode(sequence, packet);
  }

  /** The direction is in the listener's own space. */
  #bearingOf({ node, presence }: Participant): { direction: Vector3; gain: number } {
    const { engine } = this.#context;
    const [camera, head, me] = [engine.observer.camera, living(presence.head), engine.get(Net).me];
    const ahead = new Vector3(0, 0, -1);
    if (!camera || !head) return { direction: ahead, gain: 1 };
    const [ears, mouth] = [placementOf(camera), placementOf(head)];
    const way = mouth.position.sub(ears.position).applyQuaternion(ears.rotation.invert());
    const scale = Math.max(scaleOf(node), me?.node.alive ? scaleOf(me.node) : 0);
    const distance = mouth.sector === ears.sector ? way.length() / scale : Infinity;
    const law = {
      ...SoundSource.schema.defaults,
      minDistance: NEAREST,
      maxDistance: settingsOf(engine.world).voiceRange,
    };
    return {
      direction: distance > INSIDE && distance < Infinity ? way.normalize() : ahead,
      gain: presence.leading ? 1 : distanceGain(law, distance),
    };
  }

  #sweep(since: number): void {
    for (const [person, speaker] of this.#speakers)
      if (speaker.heardAt < since && this.#speakers.delete(person)) speaker.close();
  }

  close(): void {
    clearInterval(this.#sweeper);
    this.#sweep(Infinity);
    this.#own.close();
  }
}
