import { execFileSync } from 'node:child_process';
import { folderWith } from '../support/command.ts';

export const TOOLS = ['sox', 'lame'];

export function run(folder: string, command: string): string {
  const [program, ...args] = command.split(' ');
  return execFileSync(program, args, { cwd: folder, encoding: 'utf8' });
}

/** A folder with 2.5 s of 440 Hz on the left and 660 Hz on the right, as other programs save it. */
export function recordings(files = {}): { folder: string; names: string[] } {
  const folder = folderWith(files);
  run(folder, 'sox -n -r 44100 -c 2 -b 16 plain.wav synth 2.5 sine 440 sine 660 vol 0.5');
  const commands = [
    'sox plain.wav -b 24 deep.wav',
    'sox plain.wav -e float -r 96000 float.wav',
    'sox plain.wav -e u-law -r 8000 phone.WAV',
    'sox plain.wav vorbis.ogg',
    'sox plain.wav lossless.flac',
    'lame --quiet plain.wav constant.mp3',
    'lame --quiet -V4 --tt Title --add-id3v2 --pad-id3v2-size 90000 plain.wav tagged.mp3',
    'lame --quiet -V4 -t plain.wav headless.mp3',
  ];
  for (const command of commands) run(folder, command);
  return { folder, names: ['plain.wav', ...commands.map((command) => command.split(' ').at(-1))] };
}
