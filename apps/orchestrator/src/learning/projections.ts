import { lessonRulings } from './lesson-rulings';
import { outcomes } from './outcomes';
import type { Projection } from './projection';

/** All that `admin rebuild` recreates. */
export const PROJECTIONS: Projection[] = [outcomes, lessonRulings];
