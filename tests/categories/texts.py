"""Short texts on three subjects in four languages, each a different handful of its subject's words."""

import random

WORDS = {
    "en": (
        "orchard frost apple blossom harvest pruning gardener seedling soil pear branch compost",
        "railway locomotive station timetable passenger platform ticket carriage tunnel signal conductor freight",
        "telescope galaxy comet orbit astronomer planet nebula eclipse observatory meteor asteroid gravity",
    ),
    "ru": (
        "сад заморозок яблоня цветение урожай обрезка садовник саженец почва груша ветка компост",
        "поезд локомотив станция расписание пассажир платформа билет вагон тоннель семафор проводник рельс",
        "телескоп галактика комета орбита астроном планета туманность затмение спутник метеор астероид звезда",
    ),
    "zh": (
        "果园 霜冻 苹果 开花 丰收 修剪 园丁 树苗 土壤 梨树 树枝 肥料",
        "铁路 机车 车站 时刻表 乘客 站台 车票 车厢 隧道 信号 列车 货运",
        "望远镜 星系 彗星 轨道 天文学家 行星 星云 日食 天文台 流星 卫星 引力",
    ),
    "ug": (
        "باغ ئۈششۈك ئالما چېچەك ھوسۇل دەرەخ باغۋەن كۆچەت تۇپراق نەشپۈت شاخ ئوغۇت",
        "پويىز پاراۋۇز بېكەت جەدۋەل يولۇچى سۇپا بېلەت ۋاگون تونېل سىگنال شوپۇر يۈك",
        "تېلېسكوپ سامانيولى يۇلتۇز ئوربىتا ئاسترونوم پلانېتا تۇمانلىق قۇياش رەسەتخانا مېتېئور ئالەم ھەمراھ",
    ),
}
ORCHARDS, RAILWAYS, STARS = range(3)


def text_on(subject, number, language="en"):
    chooser = random.Random(f"{subject} {number}")
    words = chooser.sample(WORDS[language][subject].split(), 8)
    return ", ".join(chooser.choices(words, k=60)) + "."
