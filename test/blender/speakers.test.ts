import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { SoundBus, SoundSettings, SoundSource } from 'cyclorama/audio';
import { Vector3 } from 'three';
import { expect, test } from 'vitest';
import { coneGain, distanceGain } from '../../src/audio/hearing/laws.ts';
import { recordings, run, TOOLS } from '../audio/recordings.ts';
import { folderWith } from '../support/command.ts';
import { describeWith } from '../support/needs.ts';
import { blender, build, open } from './kit.ts';

const SPEAKER = `
      def speaker(name, file, at=(0, 0, 0), turn=(0, 0, 0), frame=0, **values):
          scene.frame_set(frame)
          bpy.ops.object.speaker_add(location=at, rotation=turn)
          obj = assign(bpy.context.object, name=name)
          assign(obj.data, sound=bpy.data.sounds.load(os.path.abspath(file), check_existing=True), **values)
          return obj`;

describeWith(['blender', ...TOOLS], 'speakers', () => {
  test('keep their files, settings and strips', async () => {
    const { folder } = recordings({ 'odd.aiff': '', 'lost.wav': '' });
    const packed = readFileSync(join(folder, 'vorbis.ogg'));
    const { reports } = await build(
      `${SPEAKER}
      assign(scene.unit_settings, scale_length=0.5)
      assign(scene, audio_doppler_speed=1480, audio_doppler_factor=0.5, audio_volume=0.75)
      speaker("horn", "plain.wav", frame=48, volume=0.5, pitch=2, distance_reference=4, distance_max=60)
      speaker("muted", "plain.wav", muted=True)
      custom(speaker("packed", "vorbis.ogg"), loop=1).data.sound.pack()
      speaker("hidden", "plain.wav").hide_render = True
      speaker("odd", "odd.aiff")
      speaker("lost", "lost.wav")
      os.remove("vorbis.ogg")
      os.remove("lost.wav")
      export()`,
      folder,
    );
    expect(reports.toSorted()).toEqual(
      [/^"lost.wav": its file cannot be read/, /^"odd.aiff": this kind/].map((text) => expect.stringMatching(text)),
    );
    const { world, find } = await open(folder);
    const [horn, muted, loop] = ['horn', 'muted', 'packed'].map((name) => find(name).find('sound').get(SoundSource));
    expect(world.query(SoundSource)).toHaveLength(3);
    expect(horn).toMatchObject({
      playing: true,
      start: 2,
      volume: 0.5,
      pitch: 2,
      minDistance: 2,
      maxDistance: 30,
      loop: false,
    });
    expect([muted.playing, loop.loop]).toEqual([false, true]);
    expect(packed.equals(loop.sound.values.bytes)).toBe(true);
    expect(readFileSync(join(folder, 'plain.wav')).equals(horn.sound.values.bytes)).toBe(true);
    const settings = world.find('world settings');
    expect([settings.get(SoundSettings), settings.get(SoundBus)]).toMatchObject([
      { speedOfSound: 1480, doppler: 0.5 },
      { name: 'master', volume: 0.75 },
    ]);
  });

  test("start when, and are as loud as, they are in Blender's own mix", async () => {
    const folder = folderWith();
    run(folder, 'sox -n -r 48000 -c 1 beep.wav synth 0.5 sine 500 vol 0.5');
    await build(
      `${SPEAKER}
      scene.camera = add("camera", "camera")
      scene.frame_end = 96
      assign(scene.render.ffmpeg, audio_channels="MONO", audio_mixrate=48000)
      cone = dict(cone_angle_inner=40, cone_angle_outer=160, cone_volume_outer=0.2, distance_reference=2)
      speaker("0", "beep.wav", (0, 5, 0), frame=12, volume=0.8, attenuation=0.5)
      speaker("1", "beep.wav", (0, 0, 4), frame=36, **cone)
      speaker("2", "beep.wav", (3, 0, 0), (0.3, 0.7, 0), frame=60, **cone)
      speaker("3", "beep.wav", (0, 0, -2), frame=84, **cone)
      export()
      bpy.ops.wm.save_as_mainfile(filepath=os.path.abspath("level.blend"))`,
      folder,
    );
    // With no window, only speakers that came from a file are mixed.
    const mixdown =
      'import bpy; bpy.ops.sound.mixdown(filepath="//mix.wav", container="WAV", codec="PCM", format="S16")';
    await blender(folder, ['level.blend', '--python-expr', mixdown]);
    run(folder, 'sox mix.wav -t f32 mix.f32');
    const mix = new Float32Array(new Uint8Array(readFileSync(join(folder, 'mix.f32'))).buffer);
    // The mix begins at frame 1.
    const amplitude = (time: number) =>
      Math.max(...mix.subarray((time - 1 / 24) * 48000, (time - 1 / 24 + 0.05) * 48000));
    const { find } = await open(folder);
    for (const name of ['0', '1', '2', '3']) {
      const node = find(name).find('sound');
      const source = node.get(SoundSource);
      const position = new Vector3(...node.worldPosition);
      const cosine = new Vector3().fromArray(node.worldMatrix, 8).dot(position.clone().normalize());
      const gain = source.volume * distanceGain(source, position.length()) * coneGain(source, cosine);
      expect([amplitude(source.start - 0.1), amplitude(source.start + 0.05) / 0.5], name).toEqual([
        0,
        expect.closeTo(gain, 2),
      ]);
    }
  });
});
