import { serialExecutor } from '../../../engine/executor.ts';
import { virtualStage } from '../../../engine/run/stage.ts';
import { NODE_LOOP } from '../../../runner/stages/node-loop.ts';

export const execute = serialExecutor(virtualStage(NODE_LOOP));
