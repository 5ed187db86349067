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
    "this cannot be read as YAML or JSON. Check the indentation, colons and brackets, and save it as UTF-8.",
    "це не вдається прочитати як YAML чи JSON. Перевірте відступи, двокрапки й дужки та збережіть файл у UTF-8.",
    "это не удаётся прочитать как YAML или JSON. Проверьте отступы, двоеточия и скобки и сохраните файл в UTF-8.",
  ],
  "refusal.file_unknown_key": [
    "this key is not known. Check its spelling.",
    "такого ключа не існує. Перевірте написання.",
    "такого ключа не существует. Проверьте написание.",
  ],
  "refusal.file_missing_key": [
    "the key “{key}” is missing.",
    "бракує ключа «{key}».",
    "не хватает ключа «{key}».",
  ],
  "refusal.file_too_new": [
    "this format is not known. A newer mazemage may read it.",
    "цей формат невідомий. Можливо, його прочитає новіший mazemage.",
    "этот формат неизвестен. Возможно, его прочитает более новый mazemage.",
  ],
  "refusal.file_bad_wall": [
    "each wall must part two neighbouring cells, be given once, and leave every cell reachable.",
    "кожна стіна має розділяти дві сусідні клітинки, траплятися один раз і не відрізати жодної клітинки.",
    "каждая стена должна разделять две соседние клетки, встречаться один раз и не отрезать ни одной клетки.",
  ],
  "refusal.file_bad_sign": [
    "a sign here is unknown, is written wrongly, or cannot stand in this place.",
    "знак тут невідомий, записаний з помилкою або не може стояти в цьому місці.",
    "знак здесь неизвестен, записан с ошибкой или не может стоять в этом месте.",
  ],
  "refusal.file_bad_move": [
    "move {move} does not fit the game.",
    "хід {move} неможливий у цій грі.",
    "ход {move} невозможен в этой игре.",
  ],
  "refusal.file_bad_value": [
    "a value is wrong, or does not fit the rest of the file or the options.",
    "значення хибне або не узгоджується з рештою файлу чи налаштуваннями.",
    "значение неверно или не согласуется с остальным файлом или настройками.",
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
    "This game's file is damaged, so it cannot be opened.",
    "Файл цієї гри пошкоджено, тож відкрити її не вийде.",
    "Файл этой игры повреждён, поэтому открыть её не получится.",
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
