// The questions, claims and caveats of the built-in experiments in Arabic, written by a language model.
// They are found by their English, so a text that has been changed is never given an old translation.
// `{key}` stands for a word that is carried over as it is.

export const ARABIC_BUILT_INS: Record<string, string> = {
  'The chapter gives no figures for this, so the parameters are ours.':
    'لا يذكر الفصل أرقامًا لهذا، فالمعاملات من اختيارنا.',
  'The essay has no numbers: the parameters and the bounds are ours.':
    'لا أرقام في المقالة، فالمعاملات والحدود من اختيارنا.',
  'the versioned row exists only in the simulation': 'الصف ذو الإصدارات لا يوجد إلا في المحاكاة',
  'its row and its network exist only in the simulation': 'صفّها وشبكتها لا يوجدان إلا في المحاكاة',
  'its tipping point depends on the simulated network': 'نقطة انهيارها تتوقف على الشبكة المحاكاة',
  'it needs the simulated network, and sends 1,000 requests a second':
    'تحتاج إلى الشبكة المحاكاة، وترسل 1,000 طلب في الثانية',

  // streaming
  'How much sooner does a streamed answer show its first word?': 'كم يُعجّل البث ظهور أول كلمة من الإجابة؟',
  'A blocking call shows its first word after 791 ms': 'يُظهر الاستدعاء الحاجب أول كلمة بعد 791 ms',
  'A blocking call is complete after 791 ms': 'يكتمل الاستدعاء الحاجب بعد 791 ms',
  'A stream shows its first word after 65 ms': 'يُظهر البث أول كلمة بعد 65 ms',
  'A stream is complete after 793 ms': 'يكتمل البث بعد 793 ms',
  'Streaming reaches the first word 12× sooner': 'يصل البث إلى أول كلمة أسرع 12 مرة',

  // herd-20
  'What happens when 20 clients meet 3 slots and all retry?':
    'ماذا يحدث حين يتزاحم 20 عميلًا على 3 خانات ويعيدون المحاولة جميعًا؟',
  '20 clients with jitter send 74 requests': 'مع الـ jitter يرسل 20 عميلًا 74 طلبًا',
  '54 of the requests are rejected': 'يُرفض 54 من الطلبات',
  'All 20 clients get an answer': 'يحصل العملاء العشرون كلهم على إجابة',
  'The answers are identical': 'الإجابات متطابقة',
  'The herd is done after 7,100 ms': 'ينتهي القطيع بعد 7,100 ms',
  'The unluckiest client retries 5 times': 'يعيد أسوأ العملاء حظًا المحاولة 5 مرات',
  'No client retries before Retry-After has passed': 'لا يعيد أي عميل المحاولة قبل انقضاء Retry-After',

  // herd-100
  'How much does jitter matter when 100 clients are refused at once?':
    'ما أثر الـ jitter حين يُرفض 100 عميل دفعة واحدة؟',
  "Both arms ignore Retry-After, unlike the chapter's client: obeying it, no herd of 100 ends in 2 s.":
    'يتجاهل البديلان Retry-After خلافًا لعميل الفصل: فمع الالتزام به لا ينتهي قطيع من 100 خلال ثانيتين.',
  'Without jitter, run {run} of 3 takes {time} s': 'بلا jitter، يستغرق التشغيل {run} من 3 مدة {time} s',
  'With jitter, run {run} of 3 takes {time} s': 'مع الـ jitter، يستغرق التشغيل {run} من 3 مدة {time} s',
  'Without jitter, up to 97 retries fall in one 50 ms window':
    'بلا jitter، يقع ما يصل إلى 97 إعادة في نافذة واحدة طولها 50 ms',
  'With jitter, about 30 retries fall in one 50 ms window':
    'مع الـ jitter، يقع نحو 30 إعادة في نافذة واحدة طولها 50 ms',
  'Jitter ends the herd about 100× sooner': 'ينهي الـ jitter القطيع أسرع بنحو 100 مرة',
  'Jitter needs under half the requests': 'يحتاج الـ jitter إلى أقل من نصف الطلبات',
  'Without jitter, the time varies more from run to run': 'بلا jitter يكون تباين الزمن بين التشغيلات أكبر',

  // triage
  'What does it cost to retry a 401, which no retry can mend?':
    'ما كلفة إعادة المحاولة بعد الخطأ 401، وهو خطأ لا تصلحه أي إعادة؟',
  'Retrying everything sends 6 requests for a 401': 'إعادة كل شيء ترسل 6 طلبات عند الخطأ 401',
  'Retrying everything gives up after 6,325 ms': 'إعادة كل شيء تستسلم بعد 6,325 ms',
  'Triage sends 1 request for a 401': 'الفرز يرسل طلبًا واحدًا عند الخطأ 401',
  'Triage gives up after 4 ms': 'الفرز يستسلم بعد 4 ms',

  // gate
  'Is it faster to wait behind a gate of 3 than to be refused and retry?':
    'هل الانتظار خلف بوابة تزامن سعتها 3 أسرع من تلقي الرفض وإعادة المحاولة؟',
  'Behind a gate of 3, 20 clients send 20 requests': 'خلف بوابة تزامن سعتها 3، يرسل 20 عميلًا 20 طلبًا',
  'Behind the gate, no request is rejected': 'خلف البوابة لا يُرفض أي طلب',
  'Behind the gate, all are done after 883 ms': 'خلف البوابة ينتهي الجميع بعد 883 ms',
  'The gate is done 8× sooner than retrying': 'تنتهي البوابة أسرع 8 مرات من إعادة المحاولة',

  // idempotency
  'When a timed-out call is retried, what is billed and what is received?':
    'حين يُعاد استدعاء انتهت مهلته، ما الذي يُفوتر وما الذي يُستلم؟',
  'Without a key, 2 generations are billed': 'بلا مفتاح idempotency يُفوتر توليدان',
  'Without a key, no answer is received': 'بلا مفتاح idempotency لا تُستلم أي إجابة',
  'With a key, 1 generation is billed': 'مع المفتاح يُفوتر توليد واحد',
  "With a key, the second attempt receives the first one's answer":
    'مع المفتاح تستلم المحاولة الثانية إجابة الأولى',
  "With a key and the chapter's own full jitter, the second attempt receives the answer too":
    'مع المفتاح والـ jitter الكامل الذي يستعمله الفصل تستلم المحاولة الثانية الإجابة أيضًا',

  // truncation
  'Three streams stop after five words. How can a client tell them apart?':
    'يتوقف البث بعد خمس كلمات بثلاث طرق. كيف يميّز العميل بينها؟',
  'max_tokens of 5 delivers 5 chunks': 'ضبط max_tokens على 5 يوصل 5 أجزاء',
  'max_tokens ends with the finish reason "length"': 'مع max_tokens يكون finish_reason «length»',
  'max_tokens raises no exception': 'لا يرمي max_tokens أي استثناء',
  'A clean close delivers the same 5 chunks': 'الإغلاق السليم يوصل الأجزاء الخمسة نفسها',
  'A clean close has no finish reason, so its text is partial': 'الإغلاق السليم بلا finish_reason، فنصّه جزئي',
  'A clean close raises no exception': 'الإغلاق السليم لا يرمي أي استثناء',
  'A reset raises an exception': 'قطع الاتصال يرمي استثناءً',
  'A reset after 5 chunks delivers 4': 'قطع الاتصال بعد 5 أجزاء يوصل 4',
  'a reset loses the chunk written just before it': 'قطع الاتصال يُضيع الجزء المكتوب قبله مباشرة',
  'A client that does not check the finish reason saves half an answer as complete':
    'العميل الذي لا يفحص finish_reason يحفظ نصف إجابة على أنها كاملة',

  // timeouts
  'How long does a client wait for a server that never answers?': 'كم ينتظر العميل خادمًا لا يجيب أبدًا؟',
  'With a 5 s deadline, the client gives up after 5.0 s': 'مع مهلة قدرها 5 s يستسلم العميل بعد 5.0 s',
  'With no timeout, the client gives up after 300.8 s': 'بلا مهلة يستسلم العميل بعد 300.8 s',
  "Node's fetch gives up after 300 s without headers": 'تستسلم fetch في Node بعد 300 s بلا ترويسات',
  'A first-event timer gives up on a hung server before the deadline does':
    'مهلة الحدث الأول تتخلى عن الخادم المعلَّق قبل المهلة الكلية',
  "A user's cancel is not recorded as a timeout": 'إلغاء المستخدم لا يُسجَّل على أنه انتهاء مهلة',

  // stall
  'Which timer can tell a stalled stream from a long answer?':
    'أي مهلة تميّز البث المتوقف من الإجابة الطويلة؟',
  'A deadline short enough to catch a stall early also cuts a healthy long answer':
    'المهلة القصيرة التي تكشف التوقف مبكرًا تقطع الإجابة الطويلة السليمة أيضًا',
  'A deadline that spares the long answer waits longer on a stall than that answer takes':
    'المهلة التي تتسع للإجابة الطويلة تنتظر عند التوقف أطول مما تستغرقه تلك الإجابة',
  'An idle timer lets the long answer finish': 'مهلة الخمول تدع الإجابة الطويلة تكتمل',
  'An idle timer catches the stall sooner than the short deadline':
    'مهلة الخمول تكشف التوقف قبل المهلة القصيرة',

  // retry-after
  'Should a client ignore Retry-After, take it as a floor, or add its backoff to it?':
    'هل يتجاهل العميل Retry-After، أم يجعله حدًّا أدنى، أم يضيف إليه مدة التراجع؟',
  'Waiting the larger of Retry-After and the backoff never retries too early':
    'انتظار الأكبر من Retry-After ومدة التراجع لا يعيد المحاولة قبل أوانها أبدًا',
  'The larger of the two is the right wait: it is no slower than their sum, which obeys the header too':
    'الأكبر منهما هو الانتظار الصحيح: فهو ليس أبطأ من مجموعهما، الذي يلتزم بالترويسة أيضًا',
  'For 100 clients at 1 ms a token, their sum is the quicker wait':
    'مع 100 عميل و1 ms لكل token يكون مجموعهما هو الانتظار الأسرع',

  // nested-retries
  'What becomes of a permanent failure when several layers each retry it?':
    'ماذا يصير الفشل الدائم حين تعيد المحاولة عدة طبقات، كلٌّ على حدة؟',
  'One retrying layer spends about six seconds on a permanent failure':
    'طبقة إعادة واحدة تنفق نحو ست ثوانٍ على فشل دائم',
  'Layers multiply: three of 6 attempts each send 6 × 6 × 6 requests':
    'الطبقات تتضاعف: ثلاث طبقات لكل منها 6 محاولات ترسل 6 × 6 × 6 طلبًا',
  'With three layers, the six seconds become minutes': 'مع ثلاث طبقات تصير الثواني الست دقائق',

  // token-limit
  'With long prompts, which limit comes first: requests or tokens a minute?':
    'مع الموجِّهات الطويلة، أي الحدّين يُبلغ أولًا: الطلبات في الدقيقة أم الـ tokens في الدقيقة؟',
  'At a quarter of the request limit, over a third of the long prompts are refused':
    'عند ربع حدّ الطلبات يُرفض أكثر من ثلث الموجِّهات الطويلة',
  'At the same rate, no short prompt is refused': 'بالمعدل نفسه لا يُرفض أي موجِّه قصير',
  'A limiter on requests alone prevents none of the refusals': 'محدِّد الطلبات وحده لا يمنع أي رفض',
  'A limiter on tokens prevents them all, by making work wait':
    'محدِّد الـ tokens يمنع الرفض كله، بأن يجعل العمل ينتظر',

  // broken-stream
  'What is paid for when a stream breaks, or when the client leaves?':
    'ما الذي يُدفع ثمنه حين ينقطع البث أو يغادر العميل؟',
  'Restarting a broken stream pays for two generations': 'إعادة البث المنقطع تدفع ثمن توليدين',
  'Keeping a broken stream pays for one generation': 'الاحتفاظ بالبث المنقطع يدفع ثمن توليد واحد',
  'Keeping a broken stream gives partial text': 'الاحتفاظ بالبث المنقطع يعطي نصًّا جزئيًّا',
  'If the provider goes on after a cancel, all 20 input and 13 output tokens are billed':
    'إذا واصل المزوّد بعد الإلغاء فُوترت الـ tokens كلها: 20 للمدخلات، 13 للمخرجات',

  // retry-storm
  'Can retries turn a 5-second spike into a lasting outage, and which policies prevent it?':
    'هل تحوّل الإعادات ذروةً مدتها 5 ثوانٍ إلى انقطاع دائم، وأي السياسات تمنع ذلك؟',
  "Brooker's collapse simulator: without backoff, only 6 of 20 runs have recovered a minute in":
    'محاكي الانهيار من Brooker: بلا تراجع، لا يتعافى بعد دقيقة إلا 6 من 20 تشغيلًا',
  "Brooker's collapse simulator: with a first wait of up to 20 s, all 20 runs recover":
    'محاكي الانهيار من Brooker: مع انتظار أول يصل إلى 20 s تتعافى التشغيلات العشرون كلها',

  // morning-queue
  'When a morning rush is refused, what becomes of the work that was already accepted?':
    'حين تُرفض زحمة الصباح، ما مصير العمل الذي سبق قبوله؟',
  'Logging a refusal and moving on loses over a third of the tickets':
    'تسجيل الرفض ثم المضيّ يُفقد أكثر من ثلث التذاكر',
  'Yet the queue drains': 'ومع ذلك يفرغ الطابور',
  'The log shows no failure': 'لا يُظهر السجل أي فشل',
  'The connection test passes': 'ينجح اختبار الاتصال',
  'An immediate repeat sends at least twice the requests': 'الإعادة الفورية ترسل ضعف الطلبات على الأقل',
  'An immediate repeat creates no capacity: it completes about as many':
    'الإعادة الفورية لا تخلق سعة: فهي تُكمل العدد نفسه تقريبًا',
  'The same attempts with a wait complete at least half as many again':
    'المحاولات نفسها مع انتظار تُكمل مرة ونصف العدد على الأقل',
  'With queue, every ticket is completed': 'مع الإدراج في الطابور تكتمل كل تذكرة',
  'With defer, every ticket is completed': 'مع التأجيل تكتمل كل تذكرة',
  'With degrade, over a third of the tickets are filed with a tag instead':
    'مع التنفيذ المخفَّف يُحفظ أكثر من ثلث التذاكر موسومًا بدلًا من ذلك',
  'With immediate-retry, nothing is lost': 'مع الإعادة الفورية لا يُفقد شيء',
  'With retry, nothing is lost': 'مع إعادة المحاولة لا يُفقد شيء',
  'With queue, nothing is lost': 'مع الإدراج في الطابور لا يُفقد شيء',
  'With defer, nothing is lost': 'مع التأجيل لا يُفقد شيء',
  'With degrade, nothing is lost': 'مع التنفيذ المخفَّف لا يُفقد شيء',

  // work-classes
  'Can one reaction to a refusal serve both a waiting customer and a nightly batch?':
    'هل يصلح ردّ فعل واحد على الرفض لزبون ينتظر ولدفعة ليلية معًا؟',
  'Quick retries for both fail over half of the batch': 'الإعادات السريعة للصنفين تُفشل أكثر من نصف الدفعة',
  'They do serve most customers': 'لكنها تخدم معظم الزبائن',
  'In one queue for both, most confirmations pass their deadline behind the batch':
    'في طابور واحد للصنفين تتجاوز معظم التأكيدات مهلتها خلف الدفعة',
  'It does complete the batch': 'لكنه يُكمل الدفعة',
  'With an envelope for each, every confirmation is in time': 'مع نطاق سعة لكل صنف يصل كل تأكيد في وقته',
  'With an envelope for each, the whole batch is completed too': 'مع نطاق سعة لكل صنف تكتمل الدفعة كلها أيضًا',

  // envelope-gaps
  "What does it cost to leave out each of an envelope's four fields?":
    'ما كلفة إغفال كل حقل من حقول نطاق السعة الأربعة؟',
  'A full envelope completes every order': 'نطاق السعة الكامل يُكمل كل طلبية',
  'It books no order twice': 'ولا يسجّل أي طلبية مرتين',
  'Its owner is told within 1.5 s of the first refusal': 'ويُبلَّغ مالكه خلال 1.5 s من أول رفض',
  'Without a signal, over a fifth of the orders fail that only had to wait':
    'بلا إشارة سعة يفشل أكثر من خُمس الطلبيات، وكان يكفيها الانتظار',
  'Without a disposition, over a fifth of the orders are lost': 'بلا تصرّف يُفقد أكثر من خُمس الطلبيات',
  'Without preserved state, the crash loses over a fifth of the orders':
    'بلا حالة محفوظة يُفقد الانهيار أكثر من خُمس الطلبيات',
  'Without preserved state, some orders are booked twice': 'بلا حالة محفوظة تُسجَّل بعض الطلبيات مرتين',
  'Without a pending location, nobody knows of the backlog for 4 s or more':
    'بلا موضع للعمل المعلَّق لا يعلم أحد بالتراكم مدة 4 s أو أكثر',

  // aws-backoff
  'When many clients contend for one row, which backoff needs the fewest writes and the least time?':
    'حين يتنازع عملاء كثيرون على صف واحد، أي تراجع يحتاج إلى أقل كتابات وأقصر زمن؟',
  "AWS's backoff simulator: mean writes for {clients} clients, {arm}":
    'محاكي التراجع من AWS: متوسط الكتابات حين يكون عدد العملاء {clients}، مع {arm}',
  "AWS's backoff simulator: mean time for {clients} clients, {arm}":
    'محاكي التراجع من AWS: متوسط الزمن حين يكون عدد العملاء {clients}، مع {arm}',

  // retry-strategies
  'As failures grow, what do retries, a retry budget and a retry breaker buy, and at what load?':
    'مع ازدياد الفشل، ماذا تكسب الإعادات وميزانيتها وقاطعها، وبأي حمل؟',
  "Brooker's retry simulator: mean success at a failure rate of {rate}, {arm}":
    'محاكي الإعادة من Brooker: متوسط النجاح عند معدل فشل {rate}، مع {arm}',
  "Brooker's retry simulator: mean load at a failure rate of {rate}, {arm}":
    'محاكي الإعادة من Brooker: متوسط الحمل عند معدل فشل {rate}، مع {arm}',

  // failover
  'When the main provider goes down, should all its traffic move to the spare?':
    'حين يتعطل المزوّد الرئيسي، هل يُحوَّل حمله كله إلى الاحتياطي؟',
  'At 2 calls a second, a failover completes every job': 'عند استدعاءين في الثانية يُكمل التحويل كل المهام',
  'At 15 calls a second, it fails over half of the spare’s own work':
    'عند 15 استدعاءً في الثانية يُفشل التحويل أكثر من نصف عمل الاحتياطي نفسه',
  'With a cap on what moves, the spare completes at least 95% of its own work':
    'مع سقف لما يُحوَّل يُكمل الاحتياطي 95% من عمله على الأقل',

  // hedging
  'Does a second copy of a late call still help when the provider is slow for everyone?':
    'هل تبقى النسخة الثانية من استدعاء متأخر نافعة حين يبطؤ المزوّد على الجميع؟',
  'At normal speed, a hedge shortens the p95 wait for first text':
    'بالسرعة المعتادة تقصّر النسخة الاحتياطية انتظار أول نص عند p95',
  'When the provider is 8 times slower, a hedge nearly doubles the requests':
    'حين يبطؤ المزوّد 8 أضعاف تكاد النسخ الاحتياطية تضاعف الطلبات',
  'The copies then make the median wait at least 1.8 times as long':
    'وعندها تجعل النسخ وسيط الانتظار 1.8 ضعف على الأقل',
  'With a budget, the median wait grows by under a fifth': 'مع الميزانية يزيد وسيط الانتظار أقل من الخُمس',

  // fleet
  'Should 40 processes split one quota, or share one limiter?':
    'هل تقتسم 40 عملية حصة واحدة، أم تشترك في محدِّد واحد؟',
  'At 80% of the quota, splitting it makes the p95 latency over 10 times that of a shared limiter':
    'عند 80% من الحصة يجعل تقسيمها زمن الاستجابة عند p95 أكثر من 10 أضعافه مع محدِّد مشترك',
  'At 160% of the quota, processes that each take all of it get more refusals than they have jobs':
    'عند 160% من الحصة تتلقى العمليات التي تأخذ كل منها الحصة كلها رفضًا أكثر من عدد مهامها',
  'Behind a shared limiter, no request is rejected even then': 'خلف محدِّد مشترك لا يُرفض أي طلب حتى عندئذ',

  // agents
  'What do long conversations cost, and when does a prompt cache help?':
    'ما كلفة المحادثات الطويلة، ومتى ينفع التخزين المؤقت للمدخلات؟',
  'Over 20 turns, a cache that outlasts the pauses saves over 70% of the bill':
    'في 20 دورًا يوفّر تخزين يدوم أطول من التوقفات أكثر من 70% من الفاتورة',
  'Spreading the turns over two providers makes the cached bill at least 1.5 times as large':
    'توزيع الأدوار على مزوّدَين يجعل الفاتورة مع التخزين 1.5 ضعف على الأقل',
  'A cache that expires between turns costs over a fifth more than none':
    'تخزين ينتهي بين الأدوار يكلّف أكثر من عدمه بما يزيد على الخُمس',
};
