// The signs and the rules: English, Ukrainian, Russian.

export default {
  "magia.sign.start": ["Start", "Старт", "Старт"],
  "magia.sign.start.text": [
    "All heroes set out from here.",
    "Звідси вирушають усі герої.",
    "Отсюда выходят все герои.",
  ],
  "magia.sign.blank": ["Empty cell", "Порожня клітинка", "Пустая клетка"],
  "magia.sign.blank.text": [
    "Nothing happens here.",
    "Тут нічого не відбувається.",
    "Здесь ничего не происходит.",
  ],
  "magia.sign.gain": ["Treasure {n}", "Скарб {n}", "Клад {n}"],
  "magia.sign.gain.text": [
    "Take {n} {n|triangle|triangles}. Triangles pay your way past spirits and tolls.",
    "Візьміть {n} {n|трикутник|трикутники|трикутників}. Ними відкуповуються від духів і платять мито.",
    "Возьмите {n} {n|треугольник|треугольника|треугольников}. Ими откупаются от духов и платят пошлины.",
  ],
  "magia.sign.lose_all": ["Ruin", "Розорення", "Разорение"],
  "magia.sign.lose_all.text": [
    "Lose all your triangles.",
    "Ви втрачаєте всі трикутники.",
    "Вы теряете все треугольники.",
  ],
  "magia.sign.envelope": ["Envelope {n}", "Конверт {n}", "Конверт {n}"],
  "magia.sign.envelope.text": [
    "Pay {n}\u00a0▲. With fewer, keep them and skip {n} {n|turn|turns}.",
    "Заплатіть {n}\u00a0▲. Якщо бракує, пропустіть {n} {n|хід|ходи|ходів}.",
    "Заплатите {n}\u00a0▲. Если не хватает, пропустите {n} {n|ход|хода|ходов}.",
  ],
  "magia.sign.black": ["Black toll {n}", "Чорне мито {n}", "Чёрная пошлина {n}"],
  "magia.sign.black.text": [
    "Pay {n}\u00a0▲. With fewer, keep them and go to the Black Square.",
    "Заплатіть {n}\u00a0▲. Якщо бракує, рушайте в Чорний квадрат.",
    "Заплатите {n}\u00a0▲. Если не хватает, отправляйтесь в Чёрный квадрат.",
  ],
  "magia.sign.spirit": ["{name} {n}", "{name} {n}", "{name} {n}"],
  "magia.sign.spirit.text": [
    "A spirit's domain. Pay {n}\u00a0▲, or with fewer go to the Black Square. Its protection keeps you safe; with all four powers too, you take {n}\u00a0▲.",
    "Володіння духа. Заплатіть {n}\u00a0▲, а якщо бракує — у Чорний квадрат. Із захистом від нього ви в безпеці, а ще й з чотирма силами берете {n}\u00a0▲.",
    "Владения духа. Заплатите {n}\u00a0▲, а если не хватает — в Чёрный квадрат. С защитой от него вы в безопасности, а ещё и с четырьмя силами берёте {n}\u00a0▲.",
  ],
  "magia.sign.portrait": ["Portrait: {name}", "Портрет: {name}", "Портрет: {name}"],
  "magia.sign.portrait.text": [
    "This hero rolls again. Nothing happens to the others.",
    "Цей герой кидає ще раз. З іншими нічого не стається.",
    "Этот герой бросает ещё раз. С другими ничего не происходит.",
  ],
  "magia.sign.protect": ["Shield", "Щит", "Щит"],
  "magia.sign.protect.text": [
    "Take a protection from one spirit of your choice.",
    "Візьміть захист від одного духа на ваш вибір.",
    "Возьмите защиту от одного духа на ваш выбор.",
  ],
  "magia.sign.skull": ["Skull", "Череп", "Череп"],
  "magia.sign.skull.text": [
    "Give up a protection of your choice. With none, go to the Black Square.",
    "Віддайте один захист на вибір. Якщо немає жодного — у Чорний квадрат.",
    "Отдайте одну защиту на выбор. Если нет ни одной — в Чёрный квадрат.",
  ],
  "magia.sign.power": ["Power: {name}", "Сила: {name}", "Сила: {name}"],
  "magia.sign.power.text": [
    "Take this power, if you lack it.",
    "Візьміть цю силу, якщо її ще не маєте.",
    "Возьмите эту силу, если её у вас ещё нет.",
  ],
  "magia.sign.tunnel": ["Tunnel", "Тунель", "Туннель"],
  "magia.sign.tunnel.text": [
    "Stay, or move to any other tunnel of the main path.",
    "Лишіться або перейдіть до будь-якого іншого тунелю головного шляху.",
    "Останьтесь или перейдите к любому другому туннелю главного пути.",
  ],
  "magia.sign.escape": ["Way out", "Вихід", "Выход"],
  "magia.sign.escape.text": [
    "Leave the Black Square by any tunnel of the main path.",
    "Вийдіть із Чорного квадрата будь-яким тунелем головного шляху.",
    "Выйдите из Чёрного квадрата любым туннелем главного пути.",
  ],
  "magia.sign.line": ["Blue line", "Синя лінія", "Синяя линия"],
  "magia.sign.line.text": [
    "Stay, or move to any cell on the blue line (main path, {from} to {to}) and obey its sign.",
    "Лишіться або станьте на будь-яку клітинку синьої лінії (головний шлях, {from}–{to}) і виконайте її знак.",
    "Останьтесь или встаньте на любую клетку синей линии (главный путь, {from}–{to}) и выполните её знак.",
  ],
  "magia.sign.arrow": ["Arrow: {name}", "Стрілка: {name}", "Стрелка: {name}"],
  "magia.sign.arrow.text": [
    "From here you may turn off the path. As printed, you must first stop here; in the other games you may turn in passing.",
    "Звідси можна звернути зі шляху. За правилами спершу треба тут спинитися; в інших варіантах можна й на ходу.",
    "Отсюда можно свернуть с пути. По правилам сначала нужно здесь остановиться; в других вариантах можно и на ходу.",
  ],
  "magia.sign.diamond": ["Diamond", "Діамант", "Алмаз"],
  "magia.sign.diamond.text": [
    "Stop here with the protections and powers needed, and you are a Mage. Otherwise the path leads on down.",
    "Станьте тут із потрібними захистами й силами — і ви Маг. Інакше шлях веде далі вниз.",
    "Встаньте здесь с нужными защитами и силами — и вы Маг. Иначе путь ведёт дальше вниз.",
  ],

  "magia.rule.aim": ["The aim", "Мета", "Цель игры"],
  "magia.rule.win": [
    "Gather protections on the shields and powers in the pockets, then climb the pyramid to its diamond. The first Mage wins. A short game needs 4 protections and 2 powers; the others, 8 and 4, and an exact roll.",
    "Зберіть захисти на щитах і сили в кишенях, а тоді зійдіть на піраміду до діаманта. Перемагає перший Маг. У короткій грі треба 4 захисти й 2 сили; в інших — 8 і 4 та точний кидок.",
    "Соберите защиты на щитах и силы в карманах, а затем взойдите на пирамиду к алмазу. Побеждает первый Маг. В короткой игре нужны 4 защиты и 2 силы; в остальных — 8 и 4 и точный бросок.",
  ],
  "magia.rule.turn": ["A turn", "Хід", "Ход"],
  "magia.rule.roll": [
    "Roll, walk exactly that many steps, and obey the sign where you stop. The main path is a loop. You are asked only when you have a choice.",
    "Киньте кубик, пройдіть рівно стільки кроків і виконайте знак там, де стали. Головний шлях замкнений у коло. Вас питають лише тоді, коли є вибір.",
    "Бросьте кубик, пройдите ровно столько шагов и выполните знак там, где встали. Главный путь замкнут в круг. Вас спрашивают, только когда есть выбор.",
  ],
  "magia.rule.labyrinth": [
    "First cross the labyrinth: right, up or down, never back. The fog lifts wherever a hero walks. In a dead end you turn round, and take the first opening.",
    "Спершу пройдіть лабіринт: праворуч, угору чи вниз, але не назад. Туман розходиться там, де ступив герой. У глухому куті ви розвертаєтеся й ідете в перший прохід.",
    "Сначала пройдите лабиринт: вправо, вверх или вниз, но не назад. Туман расходится там, где ступил герой. В тупике вы разворачиваетесь и идёте в первый проход.",
  ],
  "magia.rule.black_square": [
    "In the Black Square you walk round and round until you stop on a tunnel.",
    "У Чорному квадраті ви ходите по колу, доки не станете на тунель.",
    "В Чёрном квадрате вы ходите по кругу, пока не встанете на туннель.",
  ],
  "magia.rule.portrait": [
    "Once a game, your portrait talisman cancels a trip to the Black Square or the loss of a protection.",
    "Раз на гру талісман-портрет рятує від Чорного квадрата або від втрати захисту.",
    "Раз за игру талисман-портрет спасает от Чёрного квадрата или от потери защиты.",
  ],
  "magia.rule.signs": ["The signs", "Знаки", "Знаки"],
};
