import { serve } from '../worker/serve.ts';
import { read3ds } from './read.ts';

serve(read3ds);
