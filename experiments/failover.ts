import type { ScenarioInput } from '../engine/scenario/schema.ts';
import { control, relabelling } from './controls.ts';
import { claimsOf, figuresWith, perJob, setUp } from './shared.ts';

const TRAFFIC = 'workload.classes.moved.poisson.perSecond';
const LIGHT = { [TRAFFIC]: 2 };
const HEAVY = { [TRAFFIC]: 15 };

const timeout = { total: '4s' } as const;
const resident = { route: { to: ['spare'] } };
const to = ['main', 'spare'];
const limiter = { rpm: 300, per: '2s', whenFull: 'refuse' } as const;

const caption = setUp(
  'ours',
  'The main provider is down for the last 20 s of 25. The spare has 3 calls a second of its own, and each call in flight slows it by 100 ms. Calls time out after 4 s.',
  'يتعطل المزوّد الرئيسي في آخر 20 s من 25. للاحتياطي 3 استدعاءات في الثانية تخصه، وكل استدعاء جارٍ يبطئه 100 ms. تنتهي مهلة الاستدعاء بعد 4 s.',
);

export default {
  name: 'failover',
  question: {
    en: 'When the main provider goes down, should all its traffic move to the spare?',
    ar: 'حين يتعطل المزوّد الرئيسي، هل يُحوَّل حمله كله إلى الاحتياطي؟',
  },
  runs: 10,
  provider: { tokenDelay: '40ms' },
  providers: {
    main: { faults: [{ status: 503, from: '5s' }] },
    // At 10 calls a second, its delay grows without end.
    spare: { slowdown: '100ms' },
  },
  workload: {
    classes: {
      moved: {
        label: { en: 'The main provider’s work', ar: 'عمل المزوّد الرئيسي' },
        poisson: { perSecond: 15, for: '25s' },
      },
      resident: {
        label: { en: 'The spare’s own work', ar: 'عمل الاحتياطي نفسه' },
        poisson: { perSecond: 3, for: '25s' },
      },
    },
  },
  arms: {
    alone: { label: { en: 'No failover', ar: 'بلا تحويل' }, timeout, classes: { resident } },
    failover: {
      label: { en: 'Move everything', ar: 'تحويل كل شيء' },
      timeout,
      route: { to },
      classes: { resident },
    },
    capped: {
      label: { en: 'Move up to 5 a second', ar: 'تحويل حتى 5 في الثانية' },
      timeout,
      route: { to, policies: { spare: { limiter } } },
      // A limiter of its own, which it never fills, takes the spare's own work out of the cap.
      classes: { resident: { ...resident, limiter: { rpm: 60_000 } } },
    },
  },
  sweep: { [TRAFFIC]: [2, 5, 15] },
  claims: claimsOf('ours', [
    {
      id: 'saves',
      text: {
        en: 'At 2 calls a second, a failover completes every job',
        ar: 'عند استدعاءين في الثانية يُكمل التحويل كل المهام',
      },
      arm: 'failover',
      ...perJob('completed'),
      at: LIGHT,
      min: 1,
      figure: 'traffic',
    },
    {
      id: 'floods',
      text: {
        en: 'At 15 calls a second, it fails over half of the spare’s own work',
        ar: 'عند 15 استدعاءً في الثانية يُفشل التحويل أكثر من نصف عمل الاحتياطي نفسه',
      },
      arm: 'failover',
      class: 'resident',
      ...perJob('completed'),
      at: HEAVY,
      max: 0.5,
    },
    {
      id: 'cap-protects',
      text: {
        en: 'With a cap on what moves, the spare completes at least 95% of its own work',
        ar: 'مع سقف لما يُحوَّل يُكمل الاحتياطي 95% من عمله على الأقل',
      },
      arm: 'capped',
      class: 'resident',
      ...perJob('completed'),
      at: HEAVY,
      min: 0.95,
    },
  ]),
  controls: [
    control(
      'Calls a second for the main provider',
      'استدعاءات المزوّد الرئيسي في الثانية',
      TRAFFIC,
      [1, 2, 3, 5, 7, 10, 15, 20],
    ),
    control(
      'The spare’s delay for each call in flight',
      'تأخير الاحتياطي لكل استدعاء جارٍ',
      'providers.spare.slowdown',
      ['0ms', '25ms', '50ms', '100ms', '200ms'],
    ),
    relabelling(
      control(
        'The cap, in calls a minute (300 is 5 a second)',
        'السقف، بالاستدعاءات في الدقيقة (300 تعني 5 في الثانية)',
        'arms.capped.route.policies.spare.limiter.rpm',
        [60, 180, 300, 420, 600, 900],
      ),
      'Move up to # a minute',
      'تحويل حتى # في الدقيقة',
    ),
  ],
  figures: figuresWith(caption, [
    {
      name: 'classes',
      form: 'outcomes',
      metrics: ['completed', 'failed'],
      byClass: true,
      at: HEAVY,
      title: {
        en: 'Moving 15 calls a second floods the spare and fails its own work too; a cap protects it',
        ar: 'تحويل 15 استدعاءً في الثانية يُغرق الاحتياطي ويُفشل عمله هو أيضًا، والسقف يحميه',
      },
    },
    {
      name: 'traffic',
      form: 'sweep',
      metrics: ['completed'],
      title: {
        en: 'A failover saves the work while the spare has room; at 15 calls a second, only a capped one helps',
        ar: 'التحويل ينقذ العمل ما دام في الاحتياطي متسع، وعند 15 استدعاءً في الثانية لا ينفع إلا بسقف',
      },
    },
  ]),
} satisfies ScenarioInput;
