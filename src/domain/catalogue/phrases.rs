//! The phrases themselves: a name, the English, and the Simplified Chinese.

use crate::domain::language::Phrase;

macro_rules! phrases {
    ($($name:ident: $english:literal, $chinese:literal;)+) => {
        pub struct Catalogue { $(pub $name: Phrase,)+ }

        pub static ENGLISH: Catalogue = Catalogue { $($name: Phrase($english),)+ };
        pub static CHINESE: Catalogue = Catalogue { $($name: Phrase($chinese),)+ };

        #[test]
        fn both_languages_take_the_same_arguments() {
            let gaps = |phrase: Phrase| phrase.suiting(2).0.matches("{}").count();
            $(assert_eq!(gaps(ENGLISH.$name), gaps(CHINESE.$name), stringify!($name));)+
        }
    };
}

phrases! {
    // Dates, as strftime patterns
    date_format: "%b %-d, %Y", "%Y年%-m月%-d日";
    month_format: "%B %Y", "%Y年%-m月";
    day_format: "%b %-d", "%-m月%-d日";

    // Around every page
    skip: "Skip to content", "跳到正文";
    site: "Site", "站点";
    more: "More", "更多";
    archive: "Archive", "归档";
    tags: "Tags", "标签";
    search: "Search", "搜索";
    feed: "Feed", "订阅";
    write: "Write", "写文章";
    edit: "Edit", "编辑";
    admin: "Admin", "管理";
    paging: "Pages of this list", "分页";
    previous_page: "Previous", "上一页";
    next_page: "Next", "下一页";
    page_of: "Page {} of {}", "第 {} / {} 页";
    nothing_here: "Nothing here.", "这里还没有内容。";
    offline: "The server cannot be reached. Try again in a moment.", "连不上服务器，请稍后再试。";

    // Reading
    latest: "Latest", "最新文章";
    nothing_published: "Nothing has been published yet.", "还没有发表文章。";
    write_the_first: "Write the first article", "来写第一篇";
    articles_count: "{} article|{} articles", "共 {} 篇";
    results_count: "{} article found|{} articles found", "找到 {} 篇";
    clicks_count: "{} click|{} clicks", "{} 次点击";
    minutes_to_read: "{} min read", "约 {} 分钟";
    outline: "Contents", "目录";
    neighbours: "Earlier and later articles", "前后文章";
    older: "Earlier", "上一篇";
    newer: "Later", "下一篇";
    related: "Related", "相关文章";
    not_public: "This is a preview. Readers cannot see it.", "这是预览，读者看不到。";

    // The boards
    hot: "Hot", "热门";
    trending: "Trending", "趋势";
    ranking: "Most read", "阅读排行";
    full_ranking: "Full ranking", "完整排行";
    hot_is_empty: "Nothing has been read yet.", "还没有人阅读。";
    trending_is_empty: "Nothing is trending right now.", "暂时没有上榜的文章。";
    points_count: "{} point|{} points", "{} 分";
    boosted: "Boosted", "推荐";
    period_label: "Period", "时间范围";
    today: "Today", "今天";
    last_7_days: "7 days", "近 7 天";
    last_30_days: "30 days", "近 30 天";
    all_time: "All time", "全部时间";

    // Likes, bookmarks and comments
    like: "Like", "喜欢";
    bookmark: "Bookmark", "收藏";
    bookmarks: "Bookmarks", "收藏";
    bookmarks_hint: "They belong to this browser, and need no account.", "收藏只属于这个浏览器，无需账号。";
    no_bookmarks: "You have no bookmarks yet. The button is at the end of each article.", "还没有收藏。收藏按钮在每篇文章的末尾。";
    remove: "Remove", "移除";
    comments: "Comments", "评论";
    comments_count: "{} comment|{} comments", "{} 条评论";
    author: "Author", "作者";
    reply: "Reply", "回复";
    replying_to: "Replying to", "正在回复";
    cancel: "Cancel", "取消";
    your_name: "Your name", "你的名字";
    your_comment: "Your comment", "你的评论";
    comment_hint: "**bold**, *italic*, `code`, quotes, lists and links work.", "支持 **粗体**、*斜体*、`代码`、引用、列表和链接。";
    leave_empty: "Leave this empty", "此处请留空";
    send_comment: "Post comment", "发表评论";
    comment_waits: "Thank you. Your comment is waiting for approval.", "谢谢！你的评论正在等待审核。";
    mail_subject: "{} commented on “{}”", "{} 评论了《{}》";
    mail_waiting: "It is waiting for your approval: {}", "这条评论正在等待你审核：{}";
    mail_shown: "Read it and reply: {}", "查看并回复：{}";

    // Signing in
    sign_in: "Sign in", "登录";
    sign_out: "Sign out", "退出";
    user_name: "Name", "用户名";
    password: "Password", "密码";
    password_hint: "At least 8 characters.", "至少 8 个字符。";
    welcome: "Welcome", "欢迎";
    welcome_hint: "Make your account and check the details below. They can all be changed later.", "创建账号并确认以下信息，之后都可以修改。";
    start_writing: "Start writing", "开始写作";
    account: "Account", "账号";
    email: "E-mail", "邮箱";
    email_hint: "New comments on your articles are announced here, if the site can send mail.", "站点配置了邮件服务后，你的文章有新评论时会通知到这里。";
    current_password: "Current password", "当前密码";
    new_password: "New password", "新密码";
    change_password: "Change password", "修改密码";
    sign_out_everywhere: "Sign out on all devices", "在所有设备上退出";
    users: "Users", "用户";
    add_user: "Add a user", "添加用户";
    role_label: "Role", "角色";
    administrator: "Admin", "管理员";
    disabled: "Disabled", "已停用";
    now_an_author: "You are now an author, so the admins' pages are closed to you.", "你现在是作者，不能再进入管理员页面。";
    own_account_disabled: "You have disabled your own account, and are signed out.", "你已停用自己的账号，并已退出登录。";

    // The editor
    title: "Title", "标题";
    untitled: "Untitled", "无标题";
    body: "Text", "正文";
    body_hint: "Write in Markdown…", "用 Markdown 写作……";
    tags_hint: "Separated by commas", "用逗号或顿号分隔";
    suggested_tags: "Suggested tags", "标签建议";
    formatting: "Formatting", "格式";
    bold: "Bold", "粗体";
    italic: "Italic", "斜体";
    heading: "Heading", "小标题";
    quote: "Quote", "引用";
    code: "Code", "代码";
    link: "Link", "链接";
    image: "Image", "图片";
    preview: "Preview", "预览";
    upload: "Upload", "上传";
    uploading: "Uploading…", "上传中……";
    article_settings: "Address, cover and summary", "地址、封面和摘要";
    publish_at: "Publish at ({})", "发表时间（{}）";
    publish_at_hint: "Empty means now. A later time schedules it.", "留空即为现在；填将来的时间则定时发表。";
    slug: "Slug", "地址别名";
    slug_hint: "The readable end of the address. Empty follows the title.", "地址末尾可读的部分，留空则取自标题。";
    kind: "Kind", "类型";
    kind_hint: "A page, such as About, stands in the navigation and in no list.", "“关于”之类的独立页面只出现在导航里。";
    standalone_page: "Page", "独立页面";
    unlisted_page: "Page, not in the navigation", "独立页面（不进导航）";
    cover: "Cover image", "封面图";
    summary: "Summary", "摘要";
    summary_hint: "Empty takes the opening words, or those before <!--more-->.", "留空则取开头的文字，或 <!--more--> 之前的部分。";
    sign_in_and_save: "Sign in and save", "登录并保存";
    save_draft: "Save draft", "存为草稿";
    publish: "Publish", "发表";
    schedule: "Schedule", "定时发表";
    update: "Update", "更新";
    unpublish: "Make it a draft", "转为草稿";
    keep_changes: "Keep for later", "暂存修改";
    view: "View", "查看";
    draft_saved: "Draft saved", "草稿已保存";
    changes_kept: "Text kept, not yet published", "正文已暂存，尚未发表";
    kept_here: "Not saved to the server; kept in this browser", "未能保存到服务器，已存在本浏览器中";
    scheduled_for: "Scheduled for {}", "定于 {} 发表";
    in_the_bin: "In the bin", "在回收站中";
    recovered: "Text was recovered from this browser. Write on or save to keep it.", "已从本浏览器恢复一份内容。继续编辑或保存即可保留。";
    older_copy: "This browser has other unsaved text for this article.", "本浏览器还存有这篇文章另一份未保存的内容。";
    unsaved_changes: "{} has unpublished changes from {}.", "{} 在 {} 有尚未发表的修改。";
    load_text: "Load that text", "载入那份内容";
    discard: "Discard it", "丢弃";
    revisions: "Revisions", "历史版本";
    revision_loaded: "That text is now in the editor. Save to keep it.", "已载入那份内容，保存后生效。";
    saved_at: "Saved", "保存时间";
    automatic: "autosave", "自动保存";
    compare: "Compare", "比较";
    no_difference: "The two are the same.", "两个版本相同。";

    // Managing articles and comments
    article: "Article", "文章";
    articles: "Articles", "文章";
    filter: "Filter", "筛选";
    title_or_tag: "Title or tag", "标题或标签";
    all: "All", "全部";
    published: "Published", "已发表";
    draft: "Draft", "草稿";
    drafts: "Drafts", "草稿";
    scheduled: "Scheduled", "定时";
    pages: "Pages", "页面";
    bin: "Bin", "回收站";
    delete: "Delete", "删除";
    restore: "Restore", "恢复";
    purge: "Delete for good", "彻底删除";
    confirm_purge: "Delete for good? This cannot be undone.", "确定彻底删除？此操作无法撤销。";
    waiting: "Waiting", "待审核";
    approved: "Approved", "已通过";
    rejected: "Rejected", "已拒绝";
    approve: "Approve", "通过";
    reject: "Reject", "拒绝";
    select_all: "All", "全选";
    moved_to_bin: "Moved to the bin.", "已移入回收站。";
    restored_from_bin: "Restored from the bin.", "已从回收站恢复。";
    purged: "Deleted for good.", "已彻底删除。";
    comments_approved: "{} comment approved.|{} comments approved.", "已通过 {} 条评论。";
    comments_rejected: "{} comment rejected.|{} comments rejected.", "已拒绝 {} 条评论。";
    comments_deleted: "{} comment deleted.|{} comments deleted.", "已删除 {} 条评论。";
    none_ticked: "No comment was ticked, so nothing changed.", "没有勾选评论，未做任何改动。";

    // Rankings
    readers_hidden: "Most of today's readers came through a proxy that is not trusted, so they look like one reader and their clicks may be capped. Add the proxy's network, or cloudflare, to HOTPRESS_TRUSTED_PROXIES.", "今天的大多数读者经由一个未受信任的代理到达，会被当成同一位读者，点击可能因此受限。请把该代理的网段（或 cloudflare）加入 HOTPRESS_TRUSTED_PROXIES。";
    rankings: "Rankings", "排行";
    from: "From", "从";
    to: "To", "到";
    show: "Show", "查看";
    id: "Id", "编号";
    address: "Address", "地址";
    clicks: "Clicks", "点击";
    clicks_before: "Clicks in the period before", "上一周期点击";
    change: "Change", "变化";
    against_before: "Against the period before", "与上一周期相比";
    readers: "Readers", "读者";
    likes: "Likes", "喜欢";
    score: "Score", "得分";
    points: "Points", "分数";
    new: "new", "新";
    day: "Day", "日期";
    by_day: "By day", "每日数据";
    chart: "Clicks and readers by day", "每日点击数与读者数";
    download_csv: "Download CSV", "下载 CSV";
    referrers: "Referring sites", "来源网站";
    no_referrers: "No other site sent a reader in this period.", "这段时间没有来自其他网站的读者。";
    other_sites: "Other sites", "其他网站";
    uncounted: "Hits that did not count", "未计入的访问";
    verdict: "Verdict", "判定";
    hits: "Hits", "次数";
    reason_bot: "a crawler, feed reader or other program", "爬虫、订阅器或其他程序";
    reason_prefetch: "a browser loading ahead on a guess", "浏览器的预加载";
    reason_repeat: "over a reader's or an address's daily cap", "超过了读者或地址的每日上限";
    reason_own: "the way back from a like, comment or edit", "喜欢、评论或编辑后的返回";
    trending_score: "Trending score", "趋势得分";
    place_on_trending: "No. {} on Trending", "趋势榜第 {} 名";
    score_rule: "Each day starts with {}% of the day before, rounded down, less {}, and adds its own points. Only the last 90 days enter.", "每天先继承前一天得分的 {}%（向下取整）再减 {}，然后加上当天的分数。只计最近 90 天。";
    carried: "Carried", "继承";
    boost: "Boost", "加分推荐";
    boosts: "Boosts", "加分记录";
    no_boosts: "None so far. An article's own page can give it one.", "暂无记录。可以在文章的统计页为它加分。";
    until: "Until ({})", "截止时间（{}）";
    end_now: "End now", "立即结束";
    boards: "Boards", "榜单";
    off_boards: "Off the boards", "不上榜";
    off_boards_hint: "An article that is kept off Hot and Trending is still counted.", "不上热门榜和趋势榜的文章照常计数。";
    keep_off_boards: "Keep off the boards", "不让它上榜";
    allow_on_boards: "Allow on the boards", "允许上榜";
    try_weights: "Try other weights", "试算权重";
    try_weights_hint: "Preview Trending under other weights. Nothing changes until you save.", "预览不同权重下的趋势榜，保存之前不会生效。";
    board_now: "Trending now", "当前榜单";
    board_tried: "With these weights", "按以上权重";

    // Settings
    settings: "Settings", "设置";
    save: "Save", "保存";
    saved: "Saved.", "已保存。";
    appearance: "Appearance", "外观";
    counting: "Counting", "计数";
    site_title: "Site title", "站点名称";
    site_description: "Description", "站点简介";
    site_url: "Public address", "公开地址";
    site_url_hint: "Where readers find the site. Feeds and shared links use it.", "读者访问本站的地址，用于订阅源和分享链接。";
    language: "Language", "语言";
    timezone: "Time zone", "时区";
    timezone_hint: "Such as Europe/London. It decides when a day ends.", "例如 Asia/Shanghai，决定一天何时结束。";
    page_size: "Articles on a page", "每页文章数";
    navigation: "Navigation links", "导航链接";
    navigation_hint: "One a line, as: Projects | /tag/projects", "每行一个，例如：项目 | /tag/projects";
    footer: "Footer", "页脚";
    footer_hint: "Markdown: a copyright line, or a licence number with its link.", "Markdown 格式，可填版权信息或带链接的 ICP 备案号。";
    icon: "Icon", "站点图标";
    stylesheet: "Your own CSS", "自定义 CSS";
    stylesheet_hint: "It follows the built-in styles. Try :root { --accent: teal }", "排在内置样式之后。试试 :root { --accent: teal }";
    hot_period: "Hot covers", "热门榜的时间范围";
    clicks_per_reader: "Clicks from one reader", "每位读者的点击上限";
    clicks_per_reader_hint: "For an article in a day. 1 counts unique visits.", "指每篇文章每天；填 1 即只计独立访客。";
    moderation: "Hold for approval", "需要审核的评论";
    hold_first: "A guest's first comment", "访客的第一条评论";
    hold_all: "Every guest's comment", "访客的所有评论";
    hold_none: "None", "都不需要";
    held_words: "Words that hold a comment", "触发审核的词";
    held_words_hint: "One a line, or separated by commas.", "每行一个，或用逗号分隔。";
    mail_from: "Send mail as", "发件地址";
    mail_from_hint: "Empty uses the mail account's own address.", "留空则使用邮件账号自己的地址。";
    weight_reader: "Points for a reader", "每位读者的分数";
    weight_like: "Points for a like", "每个喜欢的分数";
    weight_comment: "Points for a comment", "每条评论的分数";
    weight_bookmark: "Points for a bookmark", "每个收藏的分数";
    weight_keep: "Percentage kept each day", "每天保留的百分比";
    weight_drop: "Points dropped each day", "每天再扣的分数";

    // Importing
    import: "Import", "导入";
    import_link: "Import another blog", "导入其他博客";
    import_hint: "A WordPress export (.xml), a Ghost export (.json) or a Markdown file. For folders and the old site's uploads, use the command hotpress import.", "支持 WordPress 导出文件（.xml）、Ghost 导出文件（.json）和 Markdown 文件。导入文件夹或旧站的附件请使用 hotpress import 命令。";
    import_file: "File", "文件";
    import_dry_run: "Only report what would be imported", "只预演，不实际导入";
    import_done: "The import is finished.", "导入完成。";
    import_rehearsed: "This is what would be imported. Nothing has changed.", "以下是预演结果，尚未做任何改动。";
    files: "Files", "文件";
    already_here: "Already here", "已存在";
    anonymous: "Anonymous", "匿名";
    import_unknown: "This is not a WordPress export, a Ghost export or Markdown.", "这不是 WordPress 导出文件、Ghost 导出文件或 Markdown。";
    import_too_large: "An import file can be at most {} GiB.", "导入的文件不能超过 {} GiB。";
    import_item_too_large: "One post in this export is over {} MiB with its comments, so nothing was imported", "导出文件中有一篇文章连同评论超过了 {} MiB，没有导入任何内容";
    import_cut_short: "The export is damaged or cut short, so nothing was imported", "导出文件已损坏或不完整，没有导入任何内容";
    import_skipped: "Not imported. {}", "未导入。{}";
    import_not_utf8: "The file is not UTF-8; save it as that and import again.", "文件不是 UTF-8 编码，请转换后重新导入。";
    import_no_post: "Not imported: it is not a Markdown post or page.", "未导入：它不是 Markdown 文章或页面。";
    import_not_media: "Not imported: it is not a kind of file that is published.", "未导入：不属于可发布的文件类型。";
    import_withheld: "It was not public ({}), so it is a draft.", "原本不公开（{}），已存为草稿。";
    import_still_public: "It is not public in this export, but is here already and stays published.", "它在这份导出里不公开，但此前已导入，仍保持发表状态。";
    import_unconverted: "{} could not be converted, and keeps its text.", "无法转换 {}，已保留原文。";
    import_left_out: "Left out: {}", "已略去：{}";
    import_not_shown: "A <{}> stays in its source, but will not work on the page.", "<{}> 保留在源文里，但在页面上不会生效。";
    import_bad_bytes: "Some bytes were not UTF-8, and show as �.", "部分字节不是 UTF-8，显示为 �。";
    import_front_matter: "Its front matter has a fault, so check its title, date and tags: {}", "Front matter 有误，请检查标题、日期和标签：{}";
    import_undated: "It has no date, so the file's own time is used.", "没有日期，已改用文件的修改时间。";
    import_unlisted: "The navigation is full, so this page is not in it.", "导航已满，此页面未加入导航。";
    import_shortened: "Shortened to {} characters: {}", "已截短为 {} 个字符：{}";
    import_missing_files: "Files that are not on the disk keep their old addresses ({}), such as {}", "有 {} 个文件不在磁盘上，仍使用旧地址，例如 {}";

    // Failures
    back_to_index: "Back to the latest articles", "回到首页";
    not_done: "That did not go through", "这次操作没有完成";
    send_again: "Send again", "重新提交";
    sign_in_elsewhere: "Sign in in a new tab, then come back", "在新标签页登录后再回来";
    no_account_yet: "This blog has no account yet. Open the /setup link that hotpress printed when it started, or run: hotpress user add NAME --role admin", "这个博客还没有账号。请打开 hotpress 启动时输出的 /setup 链接，或运行：hotpress user add 用户名 --role admin";
    setup_needs_link: "This page needs the whole link that hotpress printed when it last started, with its token. It is in the terminal, or in the log: journalctl -u hotpress, or docker compose logs hotpress.", "此页面需要 hotpress 最近一次启动时输出的完整链接（含 token）。它在终端里，或在日志中：journalctl -u hotpress 或 docker compose logs hotpress。";
    not_found: "There is nothing at this address.", "这个地址没有内容。";
    forbidden: "You are not allowed to do that.", "你没有权限这样做。";
    sign_in_needed: "You are not signed in. Sign in to save; nothing that you wrote is lost.", "你尚未登录或登录已过期。登录后即可保存，写下的内容不会丢失。";
    outdated: "A newer version was saved while you were writing. Your text is still here. Save again to replace that version, which stays under Revisions.", "你写作期间有人保存了更新的版本。你的内容还在；再次保存将取代那个版本，它会留在历史版本中。";
    unavailable: "The site cannot reach its storage just now. Try again in a moment.", "站点暂时连不上存储，请稍后再试。";
    broken: "Something went wrong on our side. It has been logged.", "服务器出错了，错误已记录。";

    // Refusals
    malformed: "The request could not be read: {}", "无法读取请求：{}";
    bad_query: "The part of this address after the “?” has a value that the page does not know.", "网址中“?”后面的参数值无效。";
    not_in_bin: "That article is no longer in the bin, so it has not been deleted.", "这篇文章已不在回收站中，因此没有删除。";
    form_too_large: "A form can be at most {} MiB.", "表单不能超过 {} MiB。";
    not_one_of: "“{}” is not one of: {}.", "“{}”不是以下之一：{}。";
    not_in_range: "{} must be a whole number from {} to {}.", "{} 必须是 {} 到 {} 之间的整数。";
    schedule_needs_date: "A scheduled article needs a date.", "定时发布的文章须填写日期。";
    not_a_date: "“{}” is not a date. Put the year first, as in 2026-03-08 or 2026-03-08 09:30.", "“{}”不是日期。请把年份写在最前，如 2026-03-08 或 2026-03-08 09:30。";
    not_a_network: "“{}” is not a network such as 10.0.0.0/8, nor private, cloudflare or none.", "“{}”不是 10.0.0.0/8 这样的网段，也不是 private、cloudflare 或 none。";
    not_a_time_zone: "“{}” is not a time zone such as Europe/London or Asia/Shanghai.", "“{}”不是 Asia/Shanghai 这样的时区名。";
    not_a_site_address: "“{}” is not an address such as https://example.org, with no path after it.", "“{}”不是 https://example.org 这样不带路径的地址。";
    not_a_link: "“{}” is not a label and an address, such as: Projects | /tag/projects", "“{}”不是“名称 | 地址”的形式，例如：项目 | /tag/projects";
    not_an_image_address: "“{}” is not the address of an image. It must start with /, https:// or http://.", "“{}”不是图片地址，地址须以 /、https:// 或 http:// 开头。";
    not_an_email: "“{}” is not an e-mail address.", "“{}”不是邮箱地址。";
    setting_too_long: "A setting can have at most {} characters.", "每项设置不能超过 {} 个字符。";
    title_missing: "A title is needed.", "请填写标题。";
    title_too_long: "A title can have at most {} characters.", "标题不能超过 {} 个字符。";
    body_too_long: "An article's text can be at most {} MiB.", "正文不能超过 {} MiB。";
    html_too_long: "This text would make more than {} MiB of HTML. Split it into several articles.", "正文生成的 HTML 超过了 {} MiB，请拆成几篇。";
    too_many_tags_in_html: "This text would make more than {} HTML tags and attributes. Split it into several articles.", "正文生成的 HTML 标签与属性超过了 {} 个，请拆成几篇。";
    too_much_markup: "An article can have at most {} lines and Markdown marks. Split it into several.", "正文的行数与 Markdown 标记合计不能超过 {} 个，请拆成几篇。";
    nested_too_deeply: "Markup can be nested at most {} levels deep. Look for tags that are never closed.", "标记的嵌套不能超过 {} 层，请检查是否有未闭合的标签。";
    summary_too_long: "A summary can have at most {} characters.", "摘要不能超过 {} 个字符。";
    tag_too_long: "A tag can have at most {} characters.", "标签不能超过 {} 个字符。";
    tag_is_dots: "A tag cannot be just one or two dots.", "标签不能只是一个或两个句点。";
    too_many_tags: "An article can have at most {} tags.", "每篇文章最多 {} 个标签。";
    query_too_long: "A search can have at most {} characters.", "搜索内容不能超过 {} 个字符。";
    upload_too_large: "An upload can be at most {} MiB.", "上传的文件不能超过 {} MiB。";
    too_many_pixels: "An image can have at most {} megapixels.", "图片不能超过 {} 百万像素。";
    too_large_to_decode: "This image would take more than {} MiB to decode. Make it smaller, or save it as a JPEG that is not progressive or a PNG that is not interlaced.", "解码这张图片需要超过 {} MiB 内存。请把它缩小，或另存为非渐进式的 JPEG 或非交错的 PNG。";
    not_an_image: "That file is not a JPEG, PNG, GIF or WebP image, or it is damaged.", "这个文件不是 JPEG、PNG、GIF 或 WebP 图片，或者已经损坏。";
    name_missing: "A name is needed.", "请填写名字。";
    name_too_long: "A name can have at most {} characters.", "名字不能超过 {} 个字符。";
    name_taken: "There is already a user called {}.", "已经有名为 {} 的用户。";
    no_such_user: "There is no user called {}.", "没有名为 {} 的用户。";
    last_admin: "The site needs at least one admin who can sign in.", "站点至少需要一位能登录的管理员。";
    password_too_short: "A password needs at least {} characters.", "密码至少需要 {} 个字符。";
    password_too_long: "A password can have at most {} characters.", "密码不能超过 {} 个字符。";
    wrong_password: "The name or the password is wrong.", "用户名或密码不正确。";
    wrong_current_password: "The current password is wrong.", "当前密码不正确。";
    too_many_sign_ins: "Too many attempts have failed. Try again in {} minutes.", "失败次数过多，请 {} 分钟后再试。";
    comment_missing: "The comment is empty.", "评论不能为空。";
    comment_too_long: "A comment can have at most {} characters.", "评论不能超过 {} 个字符。";
    too_many_comments: "At most {} comments a minute can come from one address. Wait a moment and send it again.", "同一地址每分钟最多 {} 条评论，请稍后再发。";
    too_many_marks: "One address can give an article at most {} of these a day.", "同一地址每天对一篇文章最多这样操作 {} 次。";
    marks_too_fast: "That is too many changes in a minute. Wait a moment and try again.", "一分钟内操作过多，请稍后再试。";
    article_withdrawn: "This article is no longer published, so it takes no comments, likes or bookmarks.", "这篇文章已不再公开，无法评论、喜欢或收藏。";
    article_purged: "This article has been deleted for good. Your text is still here, and saving it makes a new article.", "这篇文章已被彻底删除。你的内容还在，保存后会成为一篇新文章。";
    boost_ends_too_soon: "A boost must end at a time still to come.", "截止时间必须晚于现在。";
    boost_needs_published: "Only a published article can be boosted.", "只有已发表的文章才能加分。";
}
