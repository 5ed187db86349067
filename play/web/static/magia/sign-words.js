// The signs and the rules: English, Ukrainian, Russian. The Russian names are the rule book's.

export default {
  "magia.sign.start": ["Start of the path", "Початок шляху", "Начало пути"],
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
  "magia.sign.gain": ["Triangle {n}", "Трикутник із цифрою {n}", "Треугольник с цифрой {n}"],
  "magia.sign.gain.text": [
    "Take {n} red {n|triangle|triangles}. They pay for envelopes, black squares and spirits.",
    "Візьміть {n} {n|трикутник|трикутники|трикутників}. Талісманами-трикутниками платять на конвертах, чорних квадратах і у володіннях духів.",
    "Возьмите {n} {n|треугольник|треугольника|треугольников}. Талисманами-треугольниками платят на конвертах, чёрных квадратах и во владениях духов.",
  ],
  "magia.sign.lose_all": [
    "Crossed-out triangle",
    "Перекреслений трикутник",
    "Перечёркнутый треугольник",
  ],
  "magia.sign.lose_all.text": [
    "Lose all your triangles.",
    "Ви втрачаєте всі трикутники.",
    "Вы теряете все треугольники.",
  ],
  "magia.sign.envelope": ["Envelope {n}", "Конверт із цифрою {n}", "Конверт с цифрой {n}"],
  "magia.sign.envelope.text": [
    "Pay {n}\u00a0▲. With fewer, keep them and skip {n} {n|turn|turns}.",
    "Заплатіть {n}\u00a0▲. Якщо бракує, пропустіть {n} {n|хід|ходи|ходів}.",
    "Заплатите {n}\u00a0▲. Если не хватает, пропустите {n} {n|ход|хода|ходов}.",
  ],
  "magia.sign.black": ["Black square {n}", "Чорний квадрат {n}", "Чёрный квадрат {n}"],
  "magia.sign.black.text": [
    "Pay {n}\u00a0▲. With fewer, keep them and go to the Black Square.",
    "Заплатіть {n}\u00a0▲. Якщо бракує, рушайте в «чорний квадрат».",
    "Заплатите {n}\u00a0▲. Если не хватает, отправляйтесь в «чёрный квадрат».",
  ],
  "magia.sign.spirit": [
    "{name}’s domain {n}",
    "Володіння духа «{name}» {n}",
    "Владения духа «{name}» {n}",
  ],
  "magia.sign.spirit.text": [
    "Pay {n}\u00a0▲, or with fewer go to the Black Square. With this spirit’s protection talisman you pay nothing; with all four power talismans too, you take {n}\u00a0▲.",
    "Заплатіть {n}\u00a0▲, а якщо бракує — у «чорний квадрат». З талісманом захисту від цього духа не платите, а ще й з чотирма талісманами влади берете {n}\u00a0▲.",
    "Заплатите {n}\u00a0▲, а если не хватает — в «чёрный квадрат». С талисманом защиты от этого духа не платите, а ещё и с четырьмя талисманами власти берёте {n}\u00a0▲.",
  ],
  "magia.sign.portrait": ["{name}’s portrait", "Портрет героя «{name}»", "Портрет героя «{name}»"],
  "magia.sign.portrait.text": [
    "This hero rolls again. Nothing happens to the others.",
    "Цей герой кидає ще раз. З іншими нічого не стається.",
    "Этот герой бросает ещё раз. С другими ничего не происходит.",
  ],
  "magia.sign.protect": ["Letter T", "Клітинка «Т»", "Клетка «Т»"],
  "magia.sign.protect.text": [
    "Take a protection talisman against one spirit of your choice.",
    "Візьміть талісман захисту від одного духа на ваш вибір.",
    "Возьмите талисман защиты от одного духа на ваш выбор.",
  ],
  "magia.sign.skull": ["Envelope with a skull", "Конверт із черепом", "Конверт с черепом"],
  "magia.sign.skull.text": [
    "Give up a protection talisman of your choice. With none, go to the Black Square.",
    "Віддайте один талісман захисту на вибір. Якщо немає жодного — у «чорний квадрат».",
    "Отдайте один талисман защиты на выбор. Если нет ни одного — в «чёрный квадрат».",
  ],
  "magia.sign.power": [
    "{name} power talisman",
    "Талісман влади «{name}»",
    "Талисман власти «{name}»",
  ],
  "magia.sign.power.text": [
    "Take this power talisman, if you lack it.",
    "Візьміть цей талісман влади, якщо його ще не маєте.",
    "Возьмите этот талисман власти, если его у вас ещё нет.",
  ],
  "magia.sign.tunnel": ["Space tunnel", "Просторовий тунель", "Пространственный туннель"],
  "magia.sign.tunnel.text": [
    "Stay, or move to any other tunnel of the main path.",
    "Лишіться або перейдіть до будь-якого іншого тунелю основного шляху.",
    "Останьтесь или перейдите к любому другому туннелю основного пути.",
  ],
  "magia.sign.escape.text": [
    "Leave the Black Square by any tunnel of the main path.",
    "Вийдіть із «чорного квадрата» будь-яким тунелем основного шляху.",
    "Выйдите из «чёрного квадрата» любым туннелем основного пути.",
  ],
  "magia.sign.line": ["Blue circle", "Синій кружок", "Синий кружок"],
  "magia.sign.line.text": [
    "Stay, or move to any cell of the light blue line (main path, cells {from} to {to}) and obey its sign.",
    "Лишіться або станьте на будь-яку клітинку блакитної лінії (основний шлях, клітинки {from}–{to}) і виконайте її знак.",
    "Останьтесь или встаньте на любую клетку голубой линии (основной путь, клетки {from}–{to}) и выполните её знак.",
  ],
  "magia.sign.arrow": [
    "Green arrow ({name})",
    "Зелена стрілка ({name})",
    "Зелёная стрелка ({name})",
  ],
  "magia.sign.pyramid_arrow": [
    "Light blue arrow (Pyramid)",
    "Блакитна стрілка (Піраміда)",
    "Голубая стрелка (Пирамида)",
  ],
  "magia.sign.arrow.stop": [
    "Stop here, and your next roll may follow the arrow. You cannot turn in passing.",
    "Спиніться тут — і наступним ходом можна піти за стрілкою. На ходу звертати не можна.",
    "Остановитесь здесь — и следующим ходом можно пойти по стрелке. На ходу сворачивать нельзя.",
  ],
  "magia.sign.arrow.pass": [
    "You may follow the arrow, also in passing.",
    "Можна піти за стрілкою, навіть не спиняючись на ній.",
    "Можно пойти по стрелке, даже не останавливаясь на ней.",
  ],
  "magia.sign.diamond": ["Red diamond", "Червоний ромб", "Красный ромб"],
  "magia.sign.diamond.exact": [
    "End an exact roll here with {protections} protection and {powers} power talismans, and the Mage talisman is yours. Otherwise the path leads on down.",
    "Станьте тут точним кидком, маючи талісмани захисту ({protections}) і влади ({powers}), — і талісман «Маг» ваш. Інакше шлях веде далі вниз.",
    "Встаньте здесь точным броском, имея талисманы защиты ({protections}) и власти ({powers}), — и талисман «Маг» ваш. Иначе путь ведёт дальше вниз.",
  ],
  "magia.sign.diamond.stop": [
    "Reach it with {protections} protection and {powers} power talismans, and the Mage talisman is yours. The roll need not be exact.",
    "Дійдіть сюди, маючи талісмани захисту ({protections}) і влади ({powers}), — і талісман «Маг» ваш. Точний кидок не потрібен.",
    "Дойдите сюда, имея талисманы защиты ({protections}) и власти ({powers}), — и талисман «Маг» ваш. Точный бросок не нужен.",
  ],

  "magia.rule.aim": ["The aim", "Мета", "Цель игры"],
  "magia.rule.win": [
    "Gather protection talismans ({protections}) on the letters T and power talismans ({powers}) in the pockets, then climb the pyramid to its red diamond for the Mage talisman.",
    "Зберіть талісмани захисту ({protections}) на клітинках «Т» і талісмани влади ({powers}) в кишенях, а тоді зійдіть на піраміду до червоного ромба по талісман «Маг».",
    "Соберите талисманы защиты ({protections}) на клетках «Т» и талисманы власти ({powers}) в карманах, а затем взойдите на пирамиду к красному ромбу за талисманом «Маг».",
  ],
  "magia.rule.end.first": [
    "The first Mage wins.",
    "Перемагає перший Маг.",
    "Побеждает первый Маг.",
  ],
  "magia.rule.end.all": [
    "Play goes on until every hero is a Mage, and each takes the next free place.",
    "Гра триває, доки Магами не стануть усі, і кожен посідає наступне вільне місце.",
    "Игра идёт, пока Магами не станут все, и каждый занимает следующее свободное место.",
  ],
  "magia.rule.end.alone": [
    "Do it in as few turns as you can.",
    "Упорайтеся за якнайменше ходів.",
    "Справьтесь за как можно меньшее число ходов.",
  ],
  "magia.rule.turn": ["A turn", "Хід", "Ход"],
  "magia.rule.roll": [
    "Roll, walk exactly that many steps, and obey the sign where you stop. The main path is a loop. You are asked only when you have a choice.",
    "Киньте кубик, пройдіть рівно стільки кроків і виконайте знак там, де стали. Основний шлях замкнений у коло. Вас питають лише тоді, коли є вибір.",
    "Бросьте кубик, пройдите ровно столько шагов и выполните знак там, где встали. Основной путь замкнут в круг. Вас спрашивают, только когда есть выбор.",
  ],
  "magia.rule.labyrinth": [
    "First cross the labyrinth: right, up or down, never back. In a dead end you turn round, and take the first opening.",
    "Спершу пройдіть лабіринт: праворуч, угору чи вниз, але не назад. У глухому куті ви розвертаєтеся й ідете в перший прохід.",
    "Сначала пройдите лабиринт: вправо, вверх или вниз, но не назад. В тупике вы разворачиваетесь и идёте в первый проход.",
  ],
  "magia.rule.walls.visible": [
    "Its walls are in view, as printed.",
    "Стіни видно, як у правилах.",
    "Стены видны, как в правилах.",
  ],
  "magia.rule.walls.hidden": [
    "Fog hides its walls, and lifts wherever a hero walks. This is our variant.",
    "Стіни ховає туман, що розходиться там, де ступив герой. Це наш варіант.",
    "Стены скрывает туман, который расходится там, где ступил герой. Это наш вариант.",
  ],
  "magia.rule.black_square": [
    "In the Black Square you walk anticlockwise until you stop on a space tunnel.",
    "У «чорному квадраті» ви ходите проти годинникової стрілки, доки не станете на просторовий тунель.",
    "В «чёрном квадрате» вы ходите против часовой стрелки, пока не встанете на пространственный туннель.",
  ],
  "magia.rule.portrait": [
    "Once a game, your portrait talisman cancels a trip to the Black Square or the loss of a protection talisman.",
    "Раз на гру талісман-портрет рятує від «чорного квадрата» або від втрати талісмана захисту.",
    "Раз за игру талисман-портрет спасает от «чёрного квадрата» или от потери талисмана защиты.",
  ],
  "magia.rule.signs": ["The signs", "Знаки", "Знаки"],
};
