// The choices, with what they give and cost: English, Ukrainian, Russian.

export default {
  "way.straight": ["Straight on", "Прямо", "Прямо"],
  "way.turn": ["Turn", "Поворот", "Поворот"],
  "magia.way.stay": ["Stay", "Лишитися", "Остаться"],
  "magia.way.exile": [
    "Go to the Black Square",
    "Іти в «чорний квадрат»",
    "Идти в «чёрный квадрат»",
  ],
  "magia.way.portrait": [
    "Spend the portrait talisman",
    "Віддати талісман-портрет",
    "Отдать талисман-портрет",
  ],
  "magia.way.fog": ["Into the fog", "У туман", "В туман"],
  "magia.way.domain": [
    "Domain in {n} {n|step|steps}",
    "Володіння: {n} {n|крок|кроки|кроків}",
    "Владения: {n} {n|шаг|шага|шагов}",
  ],
  "magia.way.cell": ["Cell {n}", "Клітинка {n}", "Клетка {n}"],
  "magia.way.no_domain": ["No domain ahead", "Попереду володінь немає", "Впереди владений нет"],
  "magia.way.tap": [
    "Tap below to move here",
    "Щоб піти сюди, торкніться нижче",
    "Чтобы пойти сюда, нажмите ниже",
  ],

  "magia.why.avoids": ["Avoids this: {what}", "Без цього: {what}", "Без этого: {what}"],
  "magia.why.track": ["Leads to: {track}", "Веде сюди: {track}", "Ведёт сюда: {track}"],
  "magia.why.place": [
    "Better placed for the coming rolls",
    "Вигідніше для наступних кидків",
    "Выгоднее для следующих бросков",
  ],

  "magia.effect.gain": ["+{n}\u00a0▲", "+{n}\u00a0▲", "+{n}\u00a0▲"],
  "magia.effect.loss": ["−{n}\u00a0▲", "−{n}\u00a0▲", "−{n}\u00a0▲"],
  "magia.effect.must_skip": [
    "Cannot pay: skip {n} {n|turn|turns}",
    "Нічим платити: пропустите {n} {n|хід|ходи|ходів}",
    "Нечем платить: пропустите {n} {n|ход|хода|ходов}",
  ],
  "magia.effect.protection": [
    "+1 protection ({held}/{needed})",
    "+1 захист ({held}/{needed})",
    "+1 защита ({held}/{needed})",
  ],
  "magia.effect.protection_lost": [
    "−1 protection ({held}/{needed})",
    "−1 захист ({held}/{needed})",
    "−1 защита ({held}/{needed})",
  ],
  "magia.effect.protection_or_portrait": [
    "Lose a protection or the portrait",
    "Віддасте захист або портрет",
    "Отдадите защиту или портрет",
  ],
  "magia.effect.power": [
    "+1 power ({held}/{needed})",
    "+1 талісман влади ({held}/{needed})",
    "+1 талисман власти ({held}/{needed})",
  ],
  "magia.effect.exile": [
    "Sent to the Black Square",
    "Потрапите в «чорний квадрат»",
    "Попадёте в «чёрный квадрат»",
  ],
  "magia.effect.exile_or_portrait": [
    "The Black Square, or lose the portrait",
    "«Чорний квадрат» або віддасте портрет",
    "«Чёрный квадрат» или отдадите портрет",
  ],
  "magia.effect.roll_again": ["Roll again", "Ще один кидок", "Ещё один бросок"],
  "magia.effect.mage": ["You become a Mage", "Здобудете талісман «Маг»", "Получите талисман «Маг»"],
  "magia.effect.tunnel": [
    "May move to any tunnel",
    "Можна до будь-якого тунелю",
    "Можно к любому туннелю",
  ],
  "magia.effect.escape": [
    "Leave the Black Square",
    "Вийдете з «чорного квадрата»",
    "Выйдете из «чёрного квадрата»",
  ],
  "magia.effect.line": [
    "Pick a cell on its line",
    "Виберете клітинку на лінії",
    "Выберете клетку на линии",
  ],
  "magia.effect.may_turn": [
    "May turn here next time",
    "Наступним ходом можна звернути",
    "Следующим ходом можно свернуть",
  ],
  "magia.effect.fog": [
    "Then {n} more {n|step|steps}",
    "Далі ще {n} {n|крок|кроки|кроків}",
    "Дальше ещё {n} {n|шаг|шага|шагов}",
  ],
  "magia.effect.arrow_ahead": [
    "Free. Arrow in {n} {n|step|steps}: {track}",
    "Без плати. Стрілка за {n} {n|крок|кроки|кроків}: {track}",
    "Без платы. Стрелка через {n} {n|шаг|шага|шагов}: {track}",
  ],
  "magia.effect.not_ready": [
    "No win yet. Protections lacking: {protections}, powers: {powers}",
    "Ще не перемога. Бракує талісманів захисту: {protections}, влади: {powers}",
    "Ещё не победа. Не хватает талисманов защиты: {protections}, власти: {powers}",
  ],
  "magia.effect.none": ["No gain, no cost", "Без здобутку й утрат", "Без выгоды и потерь"],
  "magia.effect.none.spirit": [
    "Protected: no cost",
    "Є захист: без плати",
    "Есть защита: без платы",
  ],
  "magia.effect.none.power": [
    "Already held: no gain",
    "Цей талісман уже є",
    "Этот талисман уже есть",
  ],
  "magia.effect.none.protect": ["All held: no gain", "Усі захисти вже є", "Все защиты уже есть"],
  "magia.effect.none.lose_all": ["No triangles to lose", "Втрачати нічого", "Терять нечего"],

  "magia.effect.saves": [
    "Saves {toll}\u00a0▲ a stop",
    "Не платите {toll}\u00a0▲",
    "Не платите {toll}\u00a0▲",
  ],
  "magia.effect.earns": [
    "Earns {toll}\u00a0▲ a stop",
    "Берете з нього {toll}\u00a0▲",
    "Берёте с него {toll}\u00a0▲",
  ],
  "magia.effect.pays": [
    "Pay {toll}\u00a0▲ a stop",
    "Знову платите {toll}\u00a0▲",
    "Снова платите {toll}\u00a0▲",
  ],
  "magia.effect.pays_not_earns": [
    "Pay {toll}\u00a0▲, not earn it",
    "Платите {toll}\u00a0▲, а не берете",
    "Платите {toll}\u00a0▲, а не берёте",
  ],
  "magia.effect.ring": [
    "Walk its ring until you stop on a tunnel",
    "Ходите по колу, доки не станете на тунель",
    "Ходите по кругу, пока не встанете на туннель",
  ],
  "magia.effect.portrait_kept": [
    "Keep the portrait and your triangles",
    "Портрет і трикутники лишаються",
    "Портрет и треугольники остаются",
  ],
  "magia.effect.portrait_spent": [
    "It works once a game",
    "Він діє раз на гру",
    "Он действует раз за игру",
  ],
  "magia.effect.saved.exile": [
    "Stay here and pay nothing",
    "Лишаєтеся тут і не платите",
    "Остаётесь здесь и не платите",
  ],
  "magia.effect.saved.skull": [
    "Keep every protection",
    "Усі захисти лишаються",
    "Все защиты остаются",
  ],
};
