import { serve } from '../worker/serve.ts';
import { readFbx } from './read.ts';

serve(readFbx);
