#include "plugins/onebot/faces.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <utf8proc.h>

enum {
    FIRST_EMOJI = 0x2000,
};

/* QQ's own names for the faces in common use. Lagrange gives only the id. */
static const char names[] =
    " 0=惊讶 1=撇嘴 2=色 3=发呆 4=得意 5=流泪 6=害羞 7=闭嘴 8=睡 9=大哭 10=尴尬 11=发怒"
    " 12=调皮 13=呲牙 14=微笑 15=难过 16=酷 18=抓狂 19=吐 20=偷笑 21=可爱 22=白眼 23=傲慢"
    " 24=饥饿 25=困 26=惊恐 27=流汗 28=憨笑 29=悠闲 30=奋斗 31=咒骂 32=疑问 33=嘘 34=晕"
    " 35=折磨 36=衰 37=骷髅 38=敲打 39=再见 41=发抖 42=爱情 43=跳跳 46=猪头 49=拥抱 53=蛋糕"
    " 55=炸弹 56=刀 59=便便 60=咖啡 63=玫瑰 64=凋谢 66=爱心 67=心碎 74=太阳 75=月亮 76=赞"
    " 77=踩 78=握手 79=胜利 85=飞吻 86=怄火 89=西瓜 96=冷汗 97=擦汗 98=抠鼻 99=鼓掌"
    " 100=糗大了 101=坏笑 102=左哼哼 103=右哼哼 104=哈欠 105=鄙视 106=委屈 107=快哭了"
    " 108=阴险 109=左亲亲 110=吓 111=可怜 112=菜刀 114=篮球 116=示爱 118=抱拳 119=勾引"
    " 120=拳头 121=差劲 122=爱你 123=NO 124=OK 125=转圈 129=挥手 137=鞭炮 144=喝彩 146=爆筋"
    " 147=棒棒糖 171=茶 172=眨眼睛 173=泪奔 174=无奈 175=卖萌 176=小纠结 177=喷血 178=斜眼笑"
    " 179=doge 180=惊喜 181=戳一戳 182=笑哭 183=我最美 187=幽灵 201=点赞 212=托腮 222=抱抱"
    " 262=脑阔疼 263=沧桑 264=捂脸 265=辣眼睛 266=哦哟 267=头秃 268=问号脸 269=暗中观察"
    " 270=emm 271=吃瓜 272=呵呵哒 273=我酸了 277=汪汪 281=无眼笑 282=敬礼 283=狂笑"
    " 284=面无表情 285=摸鱼 287=哦 289=睁眼 293=摸锦鲤 294=期待 297=拜谢 299=牛啊 305=右亲亲"
    " 306=牛气冲天 307=喵喵 311=打call 314=仔细分析 317=菜汪 318=崇拜 319=比心 320=庆祝"
    " 323=嫌弃 324=吃糖 325=惊吓 326=生气 344=大怨种 349=坚强 350=贴贴 353=拜托 355=耶"
    " 356=666 357=裂开 ";

char *face_name(int64_t id)
{
    char *key = ndfc_format(" %" PRId64 "=", id);
    const char *entry = strstr(names, key);
    const char *name = entry ? entry + strlen(key) : "";
    free(key);
    return ndfc_format("%.*s", (int)strcspn(name, " "), name);
}

ndfc_value *face_of_reaction(int64_t id)
{
    if (id >= FIRST_EMOJI && id <= INT32_MAX && utf8proc_codepoint_valid((int32_t)id)) {
        utf8proc_uint8_t bytes[4];
        size_t size = (size_t)utf8proc_encode_char((int32_t)id, bytes);
        return ndfc_text_sized((const char *)bytes, size);
    }
    char *name = face_name(id);
    ndfc_value *face = *name ? ndfc_text(name) : ndfc_textf("%" PRId64, id);
    free(name);
    return face;
}
