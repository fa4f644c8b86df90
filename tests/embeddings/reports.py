"""Short reports on three subjects, each in three languages. They are model-written."""

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LANGUAGES = "en", "ru", "zh"
REPORTS = {
    "quake": [
        (
            "A strong earthquake destroyed houses on the coast.",
            "Сильное землетрясение разрушило дома на побережье.",
            "强烈地震摧毁了沿海的房屋。",
        ),
        (
            "Rescuers pulled survivors from the rubble after the earthquake.",
            "Спасатели вытащили выживших из-под завалов после землетрясения.",
            "地震后救援人员从废墟中救出幸存者。",
        ),
        (
            "Seismologists warn of new tremors this week.",
            "Сейсмологи предупреждают о новых подземных толчках на этой неделе.",
            "地震学家警告本周会有新的余震。",
        ),
        (
            "The earthquake caused a tsunami that flooded the port.",
            "Землетрясение вызвало цунами, затопившее порт.",
            "地震引发的海啸淹没了港口。",
        ),
    ],
    "bank": [
        (
            "The central bank raised its interest rate.",
            "Центральный банк повысил процентную ставку.",
            "中央银行提高了利率。",
        ),
        (
            "Inflation is eating away the savings of depositors.",
            "Инфляция съедает сбережения вкладчиков.",
            "通货膨胀正在侵蚀储户的存款。",
        ),
        (
            "Banks are giving fewer loans to small companies.",
            "Банки выдают меньше кредитов малым компаниям.",
            "银行向小企业发放的贷款减少了。",
        ),
        (
            "Investors sold government bonds and bought dollars.",
            "Инвесторы продавали государственные облигации и покупали доллары.",
            "投资者抛售国债并买入美元。",
        ),
    ],
    "tennis": [
        (
            "The young tennis player won the final in three sets.",
            "Молодая теннисистка выиграла финал в трёх сетах.",
            "这位年轻的网球选手三盘赢得决赛。",
        ),
        (
            "The champion left the tournament with a knee injury.",
            "Чемпион покинул турнир из-за травмы колена.",
            "冠军因膝伤退出了锦标赛。",
        ),
        (
            "The coach praised the player's serve after the match.",
            "После матча тренер похвалил подачу игрока.",
            "赛后教练称赞了球员的发球。",
        ),
        (
            "Fans filled the tennis court for the semifinal.",
            "Болельщики заполнили теннисный корт перед полуфиналом.",
            "球迷挤满了网球场观看半决赛。",
        ),
    ],
}


def reports():
    """An id is the subject, the report's number and the language, as in `bank-2-ru`."""
    return [
        {"id": f"{subject}-{number}-{language}", "text": text, "year": 2020 + number}
        for subject, own in REPORTS.items()
        for number, texts in enumerate(own)
        for language, text in zip(LANGUAGES, texts, strict=True)
    ]


def subject_of(document):
    return document.id.partition("-")[0]
