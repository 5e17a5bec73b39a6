// Joins that a division's own name does not make. They name GeoNames records and hold no coordinates of their own:
// "Wuhu 31.35" is the record named Wuhu whose latitude begins 31.35.

/** GeoNames' code of each province, and the division or record that is its capital. */
// deno-fmt-ignore
export const PROVINCES: Record<string, [admin: string, capital: string]> = {
  11: ["CN.22", "Beijing"], 12: ["CN.28", "Tianjin"], 13: ["CN.10", "130100"], 14: ["CN.24", "140100"],
  15: ["CN.20", "150100"], 21: ["CN.19", "210100"], 22: ["CN.05", "220100"], 23: ["CN.08", "230100"],
  31: ["CN.23", "Shanghai"], 32: ["CN.04", "320100"], 33: ["CN.02", "330100"], 34: ["CN.01", "340100"],
  35: ["CN.07", "350100"], 36: ["CN.03", "360100"], 37: ["CN.25", "370100"], 41: ["CN.09", "410100"],
  42: ["CN.12", "420100"], 43: ["CN.11", "430100"], 44: ["CN.30", "440100"], 45: ["CN.16", "450100"],
  46: ["CN.31", "460100"], 50: ["CN.33", "Chongqing"], 51: ["CN.32", "510100"], 52: ["CN.18", "520100"],
  53: ["CN.29", "530100"], 54: ["CN.14", "540100"], 61: ["CN.26", "610100"], 62: ["CN.15", "620100"],
  63: ["CN.06", "630100"], 64: ["CN.21", "640100"], 65: ["CN.13", "650100"], 71: ["TW.", "Taipei"],
  81: ["HK.", "Hong Kong"], 82: ["MO.", "Macau"],
};

/** Seats with another name or spelling, filed under another prefecture, or listed twice. */
// deno-fmt-ignore
export const SEAT_NAMES: Record<string, string> = {
  150100: "Hohhot", 150600: "Ordos", 150700: "Hailar", 150800: "Bayan Nur", 150900: "Ulanqab", 152200: "Ulanhot",
  152500: "Xilinhot", 152900: "Bayan Hot", 220400: "Longshan", 222400: "Yanji", 230100: "Harbin", 230200: "Qiqihar", 232700: "Jiagedaqi",
  340200: "Wuhu 31.35", 350100: "Fuzhou 26.07", 350200: "Xiamen", 410500: "Anyang 36.09", 410900: "Puyang", 411200: "Sanmenxia",
  411500: "Xinyang", 420700: "E’zhou", 430600: "Yueyang 29.36", 430900: "Heshan", 433100: "Jishou",
  450900: "Yulin 22.65", 460400: "Nada", 511900: "Bazhong 31.86", 513200: "Barkam", 513300: "Kangding", 513400: "Xichang", 522300: "Xingyi",
  522600: "Kaili", 522700: "Duyun", 532500: "Mengzi", 532600: "Wenshan City", 532800: "Yunjinghong",
  533100: "Mangshi", 533300: "Liuku", 533400: "Shangri-La", 540100: "Lhasa", 540300: "Qamdo", 540400: "Nyingchi",
  540500: "Lhoka", 540600: "Nagqu 31.47", 542500: "Gar", 610800: "Yulinshi", 622900: "Linxia Chengguanzhen",
  623000: "Hezuo", 630200: "Nianbo", 632200: "Xihai", 632300: "Tongren", 632500: "Qabqa", 632600: "Dawu",
  632800: "Delingha", 650100: "Ürümqi", 650200: "Karamay", 650400: "Turpan", 652700: "Bole", 652800: "Korla",
  652900: "Aqsu", 653000: "Artux", 653100: "Kashgar", 653200: "Gujangbagh", 654000: "Ghulja", 654300: "Jinshanlu",
  // Counties directly under a province, whose capital is too far off to stand in for them.
  429021: "Songbai 31.75", 469007: "Basuo", 469021: "Dingcheng", 469022: "Tuncheng", 469023: "Jinjiang",
  469025: "Yacha", 469026: "Shilu", 469027: "Baoyou", 469028: "Yelin", 469029: "Baocheng", 469030: "Yinggen",
  500103: "Chongqing", 500104: "Xinshancun", 500107: "Yangjiaping", 500108: "Nanping 29.54", 500110: "Gunan",
  500111: "Tangxiang 29.70", 500112: "Shuangfengqiao", 500115: "Fengcheng 29.82", 500116: "Jijiang", 500120: "Bishan 29.59", 500151: "Bachuan",
  500152: "Zitong 30.17", 500153: "Changyuan 29.40", 500154: "Hanfeng", 500155: "Liangping 30.66", 500156: "Xiangkou",
  500229: "Gecheng", 500230: "Sanhe 29.86", 500231: "Guixi 30.33", 500233: "Báigōng Jiēdào", 500235: "Shuangjiang 30.92",
  500236: "Yong’an 31.01", 500237: "Wushan 31.07", 500238: "Chengxiang 31.39", 500240: "Nanbin", 500241: "Zhonghe 28.45",
  500242: "Zhongduo", 500243: "Hanjia 29.29", 659003: "Tumxuk",
};

/** Counties whose name belongs to a record more than 10 km from the seat: an old town, or a village. */
export const NAMESAKES: readonly string[] =
  ("120117 150205 150424 220523 220621 310116 420529 420602 421127 421381 431281 " +
    "440311 500105 610902 622921 623023 654002").split(" ");
