// Runs in the page: a participant with no renderer, and a meter on all that reaches the loudspeakers.
import { audio, SoundBus, Sounds } from '../../src/audio/index.ts';
import { Camera, createEngine } from '../../src/index.ts';
import { Commands, join, Net, Voice } from '../../src/net/index.ts';

let ears = [];
const { connect } = AudioNode.prototype;
AudioNode.prototype.connect = function (to, ...rest) {
  if (to instanceof AudioDestinationNode && !(this instanceof AudioWorkletNode)) {
    const splitter = connect.call(this, new ChannelSplitterNode(this.context, { numberOfOutputs: 2 }));
    ears = [0, 1].map((side) => connect.call(splitter, new AnalyserNode(this.context, { fftSize: 16_384 }), side));
  }
  return connect.call(this, to, ...rest);
};

/** Of the last third of a second: each ear's root mean square, and the strongest frequency. */
export function meter() {
  const [samples, spectrum] = [new Float32Array(16_384), new Float32Array(8192)];
  const [left = 0, right = 0] = ears.map((ear) => {
    ear.getFloatTimeDomainData(samples);
    return Math.sqrt(samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length);
  });
  ears[0]?.getFloatFrequencyData(spectrum);
  return {
    left,
    right,
    pitch: (spectrum.indexOf(Math.max(...spectrum)) * (ears[0]?.context.sampleRate ?? 0)) / 16_384,
  };
}

export async function enter({ name, key, position, withAudio }) {
  const engine = await createEngine({ plugins: withAudio ? [audio()] : [] });
  const camera = engine.world.spawn({ position }, Camera());
  const session = await join(engine, location.href, { name, key });
  engine.start();
  const [net, voice, sounds] = [engine.get(Net), engine.get(Voice), withAudio && engine.get(Sounds)];
  Object.assign(globalThis, { engine, camera, session, net, voice, sounds, meter, Commands, SoundBus });
}
