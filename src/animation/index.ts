export { Animator, type Track } from './animator.ts';
export { type Channel, type Clip, type ClipOptions, clip } from './clip.ts';
export type { Easing } from './easing.ts';
export { type Playback, type PlayOptions, play, playing, stop } from './play.ts';
export { clipsOf } from './targets.ts';
export { stopTweens, type TweenOptions, Tweens, tween } from './tween.ts';
