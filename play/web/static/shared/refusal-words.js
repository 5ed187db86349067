// English, Ukrainian, Russian. There is a `refusal.CODE` for each code of the server.

export default {
  "refusal.unexpected": [
    "Something went wrong. Reload the page: your game is saved.",
    "Щось пішло не так. Оновіть сторінку: гру збережено.",
    "Что-то пошло не так. Обновите страницу: игра сохранена.",
  ],
  "refusal.no_server": [
    "The server does not answer. Start mazemage again, then reload: your game is saved.",
    "Сервер не відповідає. Запустіть mazemage знову й оновіть сторінку: гру збережено.",
    "Сервер не отвечает. Запустите mazemage снова и обновите страницу: игра сохранена.",
  ],
  "refusal.bad_request": [
    "The server did not understand the request. Reload the page and try again.",
    "Сервер не зрозумів запиту. Оновіть сторінку та спробуйте ще раз.",
    "Сервер не понял запрос. Обновите страницу и попробуйте ещё раз.",
  ],
  "refusal.foreign_request": [
    "Open the page at the address that mazemage printed.",
    "Відкрийте сторінку за адресою, яку вивів mazemage.",
    "Откройте страницу по адресу, который вывел mazemage.",
  ],
  "refusal.too_large": [
    "The file is too large. The limit is {max} MiB.",
    "Файл завеликий. Межа — {max} МіБ.",
    "Файл слишком велик. Предел — {max} МиБ.",
  ],

  "refusal.out_of_range": [
    "{field}: enter a whole number from {min} to {max}.",
    "{field}: введіть ціле число від {min} до {max}.",
    "{field}: введите целое число от {min} до {max}.",
  ],
  "refusal.bad_option": [
    "{field}: this value cannot be used with the other options.",
    "{field}: це значення не поєднується з іншими налаштуваннями.",
    "{field}: это значение не сочетается с другими настройками.",
  ],
  "refusal.name_too_long": [
    "The name of player {player} is too long. The limit is {max} characters.",
    "Ім’я гравця {player} задовге. Найбільша кількість символів — {max}.",
    "Имя игрока {player} слишком длинное. Наибольшее число символов — {max}.",
  ],
  "refusal.name_control_character": [
    "The name of player {player} holds an invisible control character. Type it again.",
    "В імені гравця {player} є невидимий службовий символ. Наберіть ім’я ще раз.",
    "В имени игрока {player} есть невидимый служебный символ. Наберите имя ещё раз.",
  ],
  "refusal.bot_not_offered": [
    "This server does not offer that bot. Reload the page and choose another.",
    "Цей сервер не має такого бота. Оновіть сторінку й виберіть іншого.",
    "На этом сервере нет такого бота. Обновите страницу и выберите другого.",
  ],
  "refusal.bot_cannot_play": [
    "This bot cannot play on this board with these options. Choose another.",
    "Цей бот не вміє грати на цьому полі з такими налаштуваннями. Виберіть іншого.",
    "Этот бот не умеет играть на этом поле с такими настройками. Выберите другого.",
  ],
  "refusal.bot_failed": [
    "The bot failed to choose a move. Its error is printed where mazemage was started.",
    "Бот не зміг вибрати хід. Помилку виведено там, де запущено mazemage.",
    "Бот не смог выбрать ход. Ошибка выведена там, где запущен mazemage.",
  ],

  in_file: ["{file}: {cause}", "{file}: {cause}", "{file}: {cause}"],
  "in_file.line": [
    "{file}, line {line}: {cause}",
    "{file}, рядок {line}: {cause}",
    "{file}, строка {line}: {cause}",
  ],
  "refusal.file_empty": [
    "the file is empty, or holds only comments.",
    "файл порожній або містить лише коментарі.",
    "файл пуст или содержит только комментарии.",
  ],
  "refusal.file_syntax": [
    "this cannot be read as YAML or JSON. Check the indentation, colons and brackets, and use plain spaces, one after each comma.",
    "це не вдається прочитати як YAML чи JSON. Перевірте відступи, двокрапки й дужки; пробіли мають бути звичайні, по одному після кожної коми.",
    "это не удаётся прочитать как YAML или JSON. Проверьте отступы, двоеточия и скобки; пробелы должны быть обычными, по одному после каждой запятой.",
  ],
  "refusal.file_unknown_key": [
    "this key is not known. Check its spelling.",
    "такого ключа не існує. Перевірте написання.",
    "такого ключа не существует. Проверьте написание.",
  ],
  "refusal.file_missing_key": [
    "the key “{key}” is missing. Add it.",
    "бракує ключа «{key}». Додайте його.",
    "не хватает ключа «{key}». Добавьте его.",
  ],
  "refusal.file_too_new": [
    "this format is not known. A newer mazemage may read it.",
    "цей формат невідомий. Можливо, його прочитає новіший mazemage.",
    "этот формат неизвестен. Возможно, его прочитает более новый mazemage.",
  ],
  "refusal.file_bad_size": [
    "“size” must be a whole number from 3 to 12.",
    "«size» має бути цілим числом від 3 до 12.",
    "«size» должен быть целым числом от 3 до 12.",
  ],
  "refusal.file_bad_wall": [
    "each wall must part two neighbouring cells. Check their numbers, and the maze’s “size”.",
    "кожна стіна має розділяти дві сусідні клітинки. Перевірте їхні номери та «size» лабіринту.",
    "каждая стена должна разделять две соседние клетки. Проверьте их номера и «size» лабиринта.",
  ],
  "refusal.file_wall_twice": [
    "this wall is given twice. Keep one.",
    "цю стіну записано двічі. Залиште одну.",
    "эта стена записана дважды. Оставьте одну.",
  ],
  "refusal.file_walled_off": [
    "with this wall, some cells are out of reach. Remove a wall.",
    "з цією стіною до деяких клітинок не дійти. Приберіть одну стіну.",
    "с этой стеной до некоторых клеток не дойти. Уберите одну стену.",
  ],
  "refusal.file_bad_sign": [
    "a sign here, or the name after it, is not known. Check its spelling.",
    "знак тут або назва після нього невідомі. Перевірте написання.",
    "знак здесь или название после него неизвестны. Проверьте написание.",
  ],
  "refusal.file_bad_move": [
    "move {move} does not fit the game.",
    "хід {move} неможливий у цій грі.",
    "ход {move} невозможен в этой игре.",
  ],
  "refusal.file_bad_value": [
    "the value of “{key}” does not fit this game. Correct it, or use the file as mazemage saved it.",
    "значення «{key}» не підходить до цієї гри. Виправте його або візьміть файл, який зберіг mazemage.",
    "значение «{key}» не подходит к этой игре. Исправьте его или возьмите файл, который сохранил mazemage.",
  ],
  "refusal.file_not_utf8": [
    "the file is not plain text in UTF-8. Open it in an editor and save it as UTF-8.",
    "файл не є простим текстом у UTF-8. Відкрийте його в редакторі та збережіть у UTF-8.",
    "файл не является простым текстом в UTF-8. Откройте его в редакторе и сохраните в UTF-8.",
  ],
  "refusal.file_key_twice": [
    "a key is given twice. Keep one.",
    "ключ записано двічі. Залиште один.",
    "ключ записан дважды. Оставьте один.",
  ],
  "refusal.file_too_complex": [
    "the file holds too many values, or nests them too deeply. Simplify it.",
    "у файлі забагато значень або рівнів вкладення. Спростіть його.",
    "в файле слишком много значений или уровней вложенности. Упростите его.",
  ],
  "refusal.file_not_pairs": [
    "“key: value” pairs are needed here. Check that this is the right file, and its colons.",
    "тут потрібні пари «ключ: значення». Перевірте двокрапки й те, чи це той файл.",
    "здесь нужны пары «ключ: значение». Проверьте двоеточия и то, тот ли это файл.",
  ],
  "refusal.file_not_a_list": [
    "“{key}” needs a list here. Put its items in square brackets.",
    "у «{key}» тут потрібен список. Візьміть його у квадратні дужки.",
    "в «{key}» здесь нужен список. Возьмите его в квадратные скобки.",
  ],
  "refusal.file_not_a_number": [
    "“{key}” needs a whole number here. Write it in digits.",
    "у «{key}» тут потрібне ціле число. Запишіть його цифрами.",
    "в «{key}» здесь нужно целое число. Запишите его цифрами.",
  ],
  "refusal.file_not_text": [
    "“{key}” needs plain text here. Remove the brackets or the colon.",
    "у «{key}» тут потрібен простий текст. Приберіть дужки або двокрапку.",
    "в «{key}» здесь нужен простой текст. Уберите скобки или двоеточие.",
  ],
  "refusal.file_number_too_small": [
    "a number in “{key}” is too small. Use {limit} or more.",
    "число в «{key}» замале. Потрібно щонайменше {limit}.",
    "число в «{key}» слишком мало. Нужно не меньше {limit}.",
  ],
  "refusal.file_number_too_large": [
    "a number in “{key}” is too large. Use up to {limit}.",
    "число в «{key}» завелике. Можна щонайбільше {limit}.",
    "число в «{key}» слишком велико. Можно не больше {limit}.",
  ],
  "refusal.file_too_few": [
    "the list in “{key}” is too short. Give it {limit} or more items.",
    "список у «{key}» закороткий. Найменша кількість елементів — {limit}.",
    "список в «{key}» слишком короткий. Наименьшее число элементов — {limit}.",
  ],
  "refusal.file_too_many": [
    "“{key}” is too long. Shorten it to {limit}.",
    "значення «{key}» задовге. Скоротіть його до {limit}.",
    "значение «{key}» слишком длинное. Сократите его до {limit}.",
  ],
  "refusal.file_uneven_rows": [
    "the rows of “gains” differ in length. Give each as many cells as the first: {limit}.",
    "ряди в «gains» різної довжини. Дайте кожному стільки клітинок, як у першому: {limit}.",
    "ряды в «gains» разной длины. Дайте каждому столько клеток, сколько в первом: {limit}.",
  ],
  "refusal.file_entry_row": [
    "“entry_row” is no row of the labyrinth. Use 0 to {limit}.",
    "ряду з «entry_row» у лабіринті немає. Вкажіть число від 0 до {limit}.",
    "ряда из «entry_row» в лабиринте нет. Укажите число от 0 до {limit}.",
  ],
  "refusal.file_column_count": [
    "“columns” needs one entry for each column of the labyrinth: {limit}.",
    "у «columns» потрібно по запису на кожен стовпець лабіринту: {limit}.",
    "в «columns» нужно по записи на каждый столбец лабиринта: {limit}.",
  ],
  "refusal.file_wall_row": [
    "this column names a row that cannot be used. Rows go from 0 to {limit}, and no wall can be beneath the last.",
    "у цьому стовпці хибний ряд. Ряди йдуть від 0 до {limit}, а під останнім стіни не буває.",
    "в этом столбце неверный ряд. Ряды идут от 0 до {limit}, а под последним стены не бывает.",
  ],
  "refusal.file_row_twice": [
    "a row is given twice in “open”. Keep one.",
    "ряд записано в «open» двічі. Залиште один.",
    "ряд записан в «open» дважды. Оставьте один.",
  ],
  "refusal.file_no_opening": [
    "a wall shuts a hero in this column. Add a row on that side of the wall to “open”.",
    "стіна замикає героя в цьому стовпці. Додайте до «open» ряд із його боку стіни.",
    "стена запирает героя в этом столбце. Добавьте в «open» ряд с его стороны стены.",
  ],
  "refusal.file_no_columns": [
    "walls in view come from the file. Add “columns” to the labyrinth, or play in fog.",
    "видимі стіни беруться з файлу. Додайте до лабіринту «columns» або грайте в тумані.",
    "видимые стены берутся из файла. Добавьте в лабиринт «columns» или играйте в тумане.",
  ],
  "refusal.file_one_row": [
    "fog needs a labyrinth of two rows or more. Add a row, or play with the walls in view.",
    "для туману потрібно щонайменше два ряди. Додайте ряд або грайте зі стінами на видноті.",
    "для тумана нужно не меньше двух рядов. Добавьте ряд или играйте со стенами на виду.",
  ],
  "refusal.file_track_name": [
    "rename this track: use up to 40 letters and digits, a letter first, and not “start” or “labyrinth”.",
    "перейменуйте цю доріжку: до 40 літер і цифр, перша — літера, і не «start» чи «labyrinth».",
    "переименуйте эту дорожку: до 40 букв и цифр, первая — буква, и не «start» или «labyrinth».",
  ],
  "refusal.file_no_main": [
    "the main path is missing. Add a track “main”.",
    "немає основного шляху. Додайте доріжку «main».",
    "нет основного пути. Добавьте дорожку «main».",
  ],
  "refusal.file_many_cells": [
    "the tracks have too many cells. Keep up to {limit}.",
    "на доріжках забагато клітинок. Залиште не більше ніж {limit}.",
    "на дорожках слишком много клеток. Оставьте не больше {limit}.",
  ],
  "refusal.file_bad_then": [
    "“then” names no cell. Write a track, a dot and a number from 0, as in “main.0”.",
    "«then» не вказує на клітинку. Напишіть доріжку, крапку й номер від 0, як у «main.0».",
    "«then» не указывает на клетку. Напишите дорожку, точку и номер от 0, как в «main.0».",
  ],
  "refusal.file_sign_form": [
    "this sign has a word too many or too few. Write it as in “blank”, “gain 3” or “spirit witch 2”.",
    "у цьому знаку зайве слово або його бракує. Пишіть, як у «blank», «gain 3» чи «spirit witch 2».",
    "в этом знаке лишнее слово или его не хватает. Пишите, как в «blank», «gain 3» или «spirit witch 2».",
  ],
  "refusal.file_sign_amount": [
    "this sign needs a whole number from 1 to {limit}.",
    "цьому знаку потрібне ціле число від 1 до {limit}.",
    "этому знаку нужно целое число от 1 до {limit}.",
  ],
  "refusal.file_line_end": [
    "a line must lie on the main path. Use cells from 0 to {limit}.",
    "лінія має лежати на основному шляху. Вкажіть клітинки від 0 до {limit}.",
    "линия должна лежать на основном пути. Укажите клетки от 0 до {limit}.",
  ],
  "refusal.file_line_length": [
    "a line runs forward over 1 to {limit} cells. Change its ends.",
    "лінія йде вперед, а її довжина — від 1 до {limit}. Змініть її кінці.",
    "линия идёт вперёд, а её длина — от 1 до {limit}. Измените её концы.",
  ],
  "refusal.file_many_tunnels": [
    "the main path has too many tunnels. Keep up to {limit}.",
    "на основному шляху забагато тунелів. Залиште не більше ніж {limit}.",
    "на основном пути слишком много туннелей. Оставьте не больше {limit}.",
  ],
  "refusal.file_stray_tunnel": [
    "a tunnel cannot stand here. Move it to “main” or “black_square”.",
    "тут тунель стояти не може. Перенесіть його на «main» або «black_square».",
    "здесь туннель стоять не может. Перенесите его на «main» или «black_square».",
  ],
  "refusal.file_no_main_tunnel": [
    "the Black Square’s tunnel leads nowhere. Add a “tunnel” to “main”.",
    "тунель із «чорного квадрата» нікуди не веде. Додайте «tunnel» на «main».",
    "туннель из «чёрного квадрата» никуда не ведёт. Добавьте «tunnel» на «main».",
  ],
  "refusal.file_no_black_square": [
    "this sign leads to the Black Square, and there is none. Add a track “black_square”.",
    "цей знак веде в «чорний квадрат», а його немає. Додайте доріжку «black_square».",
    "этот знак ведёт в «чёрный квадрат», а его нет. Добавьте дорожку «black_square».",
  ],
  "refusal.file_no_exit": [
    "the Black Square has no way out. Put a “tunnel” on it.",
    "із «чорного квадрата» немає виходу. Поставте на ньому «tunnel».",
    "из «чёрного квадрата» нет выхода. Поставьте на нём «tunnel».",
  ],
  "refusal.file_no_diamond": [
    "no red diamond is within reach, so nobody could win. Add a “diamond”, or an arrow that leads to it.",
    "до червоного ромба не дійти, тож ніхто не переможе. Додайте «diamond» або стрілку до нього.",
    "до красного ромба не дойти, поэтому никто не победит. Добавьте «diamond» или стрелку к нему.",
  ],
  "refusal.file_no_protect": [
    "no protection talisman is within reach. Add a “protect”, or ask for none under All options.",
    "до талісманів захисту не дійти. Додайте «protect» або не вимагайте їх у налаштуваннях.",
    "до талисманов защиты не дойти. Добавьте «protect» или не требуйте их в настройках.",
  ],
  "refusal.file_no_power": [
    "too few different power talismans are within reach. Add a “power”, or ask for fewer under All options.",
    "досяжних талісманів влади замало. Додайте «power» іншого виду або вимагайте менше в налаштуваннях.",
    "достижимых талисманов власти слишком мало. Добавьте «power» другого вида или требуйте меньше в настройках.",
  ],
  "refusal.file_trap": [
    "from here the red diamond is out of reach. Check this track’s “then”.",
    "звідси не дійти до червоного ромба. Перевірте «then» цієї доріжки.",
    "отсюда не дойти до красного ромба. Проверьте «then» этой дорожки.",
  ],
  "refusal.file_endless_line": [
    "this line leads back to itself, so a turn might never end. Move its cells.",
    "ця лінія веде сама до себе, тож хід може не скінчитися. Перенесіть її клітинки.",
    "эта линия ведёт сама к себе, и ход может не кончиться. Перенесите её клетки.",
  ],
  "refusal.file_endless_rolls": [
    "from here every roll could earn another, so a turn might never end. Remove a portrait.",
    "звідси кожен кидок може дати ще один, тож хід може не скінчитися. Приберіть один портрет.",
    "отсюда каждый бросок может дать ещё один, и ход может не кончиться. Уберите один портрет.",
  ],
  "refusal.file_changed": [
    "“{name}” has changed on the disk, and this browser will not read it again. Click its name and choose it once more.",
    "Файл «{name}» змінився на диску, і цей браузер більше його не читає. Натисніть на назву й виберіть його ще раз.",
    "Файл «{name}» изменился на диске, и этот браузер больше его не читает. Нажмите на название и выберите его ещё раз.",
  ],
  "refusal.record_too_long": [
    "This record is too long. The most moves that the page opens is {max}.",
    "Запис задовгий. Найбільша кількість ходів — {max}.",
    "Запись слишком длинная. Наибольшее число ходов — {max}.",
  ],

  "refusal.no_such_game": [
    "There is no such game. It may have been deleted.",
    "Такої гри немає. Можливо, її видалено.",
    "Такой игры нет. Возможно, она удалена.",
  ],
  "refusal.no_such_position": [
    "This game has no such position.",
    "У цій грі немає такої позиції.",
    "В этой игре нет такой позиции.",
  ],
  "refusal.damaged_game": [
    "This game's file is damaged, so it cannot be opened. You can download or delete it below.",
    "Файл цієї гри пошкоджено, тож відкрити її не вийде. Нижче її можна завантажити або видалити.",
    "Файл этой игры повреждён, поэтому открыть её не получится. Ниже её можно скачать или удалить.",
  ],
  "refusal.cannot_write": [
    "The change could not be saved. Check that the disk has room and can be written to.",
    "Зміну не вдалося зберегти. Перевірте, чи є на диску місце й чи дозволено запис.",
    "Изменение не удалось сохранить. Проверьте, есть ли на диске место и разрешена ли запись.",
  ],

  "refusal.stale_move": [
    "The game has moved on, perhaps in another window. Reload the page.",
    "Гра вже пішла далі, можливо, в іншому вікні. Оновіть сторінку.",
    "Игра уже ушла вперёд, возможно, в другом окне. Обновите страницу.",
  ],
  "refusal.illegal_move": [
    "That move is not allowed now.",
    "Такий хід зараз неможливий.",
    "Такой ход сейчас невозможен.",
  ],
  "refusal.bots_turn": ["It is a bot's turn.", "Зараз ходить бот.", "Сейчас ходит бот."],
  "refusal.persons_turn": [
    "It is a person's turn.",
    "Зараз ходить людина.",
    "Сейчас ходит человек.",
  ],
  "refusal.is_replay": [
    "This is a replay. Take over to play on.",
    "Це запис. Щоб грати далі, натисніть «Грати звідси».",
    "Это запись. Чтобы играть дальше, нажмите «Играть отсюда».",
  ],
  "refusal.game_over": [
    "The game is over at this point.",
    "На цю мить гру вже завершено.",
    "К этому моменту игра уже окончена.",
  ],
  "refusal.game_running": [
    "This can be done once the game is over.",
    "Це можна зробити після завершення гри.",
    "Это можно сделать после окончания игры.",
  ],
  "refusal.memory_mode": [
    "In memory mode there are no hints and no looking back until the game is over.",
    "У грі на пам’ять немає ні підказок, ні перегляду ходів, доки гра не скінчиться.",
    "В игре на память нет ни подсказок, ни просмотра ходов, пока игра не окончится.",
  ],
  "refusal.unfair_coach": [
    "This bot sees the hidden walls, so it cannot be the coach.",
    "Цей бот бачить приховані стіни, тож тренером бути не може.",
    "Этот бот видит скрытые стены, поэтому тренером быть не может.",
  ],
  "refusal.cannot_analyse": [
    "This game cannot be analysed with this board and these options.",
    "Цю гру не вдається проаналізувати з таким полем і налаштуваннями.",
    "Эту игру не удаётся проанализировать с таким полем и настройками.",
  ],
};
