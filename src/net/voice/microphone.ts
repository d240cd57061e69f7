import { Gate, levelAt, loudnessOf, PACKET_RATE } from './signal.ts';

/** Runs on the audio thread, which a hidden tab does not slow. It is text, so that no bundler has to find a file. */
const TAP = `registerProcessor('tap', class extends AudioWorkletProcessor {
  frame = new Float32Array(Math.round(sampleRate / ${PACKET_RATE}));
  filled = 0;
  process([[samples = []]]) {
    for (const sample of samples) {
      this.frame[this.filled++] = sample;
      if (this.filled < this.frame.length) continue;
      this.port.postMessage({ samples: this.frame, time: currentTime });
      this.filled = 0;
    }
    return true;
  }
});`;
const CAPTURE = { echoCancellation: true, noiseSuppression: true, autoGainControl: true, channelCount: 1 };
const BITS_A_SECOND = 24_000;
/** In seconds. What has waited longer for a busy page is not worth sending. */
const STALE = 1;

type Samples = Float32Array<ArrayBuffer>;

export interface Mouth {
  /** Whether what is said now is to be heard. */
  isLive(): boolean;
  heard(level: number): void;
  /** Numbers are skipped at each silence. */
  send(sequence: number, packet: Uint8Array): void;
  failed(error: unknown): void;
}

function encoderFor(sampleRate: number, mouth: Mouth): { take(samples: Samples): void; close(): void } {
  const gate = new Gate<Samples>();
  let [sequence, frames] = [0, 0];
  const encoder = new AudioEncoder({
    error: mouth.failed,
    output(chunk) {
      const packet = new Uint8Array(chunk.byteLength);
      chunk.copyTo(packet);
      if (mouth.isLive()) mouth.send(sequence++ & 0xffff, packet);
    },
  });
  const opus = { application: 'voip', frameDuration: 1e6 / PACKET_RATE };
  encoder.configure({ codec: 'opus', sampleRate, numberOfChannels: 1, bitrate: BITS_A_SECOND, opus });
  return {
    take(samples) {
      if (!mouth.isLive() || encoder.state !== 'configured') {
        gate.shut();
        return;
      }
      const loudness = loudnessOf(samples);
      if (!gate.isOpen) sequence++;
      mouth.heard(levelAt(loudness));
      for (const data of gate.pass(samples, loudness)) {
        const shape = { sampleRate, numberOfChannels: 1, numberOfFrames: data.length };
        const audio = new AudioData({ ...shape, format: 'f32', timestamp: (frames++ * 1e6) / PACKET_RATE, data });
        encoder.encode(audio);
        audio.close();
      }
    },
    close: () => encoder.state !== 'closed' && encoder.close(),
  };
}

/** Asks for the microphone, and sends what it hears as Opus until `signal` aborts. Abort it after a failure too. */
export async function openMicrophone(mouth: Mouth, signal: AbortSignal): Promise<void> {
  const closing = (close: () => void): void => {
    if (signal.aborted) close();
    else signal.addEventListener('abort', close);
    signal.throwIfAborted();
  };
  const stream = await navigator.mediaDevices.getUserMedia({ audio: CAPTURE });
  const [track] = stream.getAudioTracks();
  closing(() => track.stop());
  track.addEventListener('ended', () => mouth.failed(new DOMException('', 'NotFoundError')), { signal });
  const context = new AudioContext();
  closing(() => void context.close());
  const code = URL.createObjectURL(new Blob([TAP], { type: 'text/javascript' }));
  await context.audioWorklet.addModule(code).finally(() => URL.revokeObjectURL(code));
  const encoder = encoderFor(context.sampleRate, mouth);
  closing(encoder.close);
  const tap = new AudioWorkletNode(context, 'tap', { channelCount: 1, channelCountMode: 'explicit' });
  tap.port.onmessage = ({ data: { samples, time } }) => context.currentTime - time < STALE && encoder.take(samples);
  // Its output is silence. Some browsers run only what leads to the loudspeakers.
  context.createMediaStreamSource(stream).connect(tap).connect(context.destination);
  const resume = (): void => void context.resume().catch(() => {});
  addEventListener('pointerup', resume, { capture: true, signal });
  resume();
}
