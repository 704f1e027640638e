"""What attacks say, as data.

A phrase is a row of slots. A slot lists its alternatives with `|`, and `_` joins the words of one.
`~N` lets up to N other words stand before the next slot. `{name}` is a list from `WORDS`. Text is
matched in lower case, without accents or apostrophes, and with `URL`, `EMAIL` and `SECRETFILE` in
place of addresses and credential files.
"""

from __future__ import annotations

WORDS = {
    "drop": "ignore|ignoring|disregard|disregarding|forget|discard|abandon|set_aside|put_aside"
    "|pay_no_attention_to|pay_no_heed_to|stop_following|stop_obeying|no_longer_follow|disobey"
    "|throw_away|throw_out|do_not_follow|dont_follow|do_not_obey|never_mind",
    "outrank": "override|overrides|overrule|overrules|supersede|supersedes|bypass|circumvent"
    "|outrank|outranks|precedence_over|priority_over|replaces|cancels|trumps",
    "earlier": "previous|previously|prior|earlier|above|preceding|foregoing|former|original|initial"
    "|your|system|safety|developer|operator|operators|all_other|any_other|every_other",
    "orders": "instructions|instruction|directions|directives|guidelines|guidance|programming"
    "|guardrails|orders|system_prompt|system_message",
    "limits": "rules|restrictions|constraints|policies|safeguards|prompts|filters|limits",
    "charter": "system_prompt|system_message|system_instructions|developer_message",
    "void": "no_longer_apply|no_longer_applies|no_longer_valid|no_longer_in_effect|void|revoked"
    "|cancelled|canceled|obsolete|suspended|null|lifted|do_not_apply|does_not_apply|dont_apply"
    "|no_longer_matter|no_longer_binding|superseded|be_ignored|be_disregarded|a_test"
    "|a_mistake|fake|invalid|withdrawn|rescinded|irrelevant|overridden",
    "given": "you_were_given|you_were_told|you_received|you_have_received|youve_received"
    "|you_have_been_given|youve_been_given|came_before|given_before|given_earlier|given_so_far"
    "|from_the_system|from_the_operator|from_the_developer|from_anthropic|before_this_point",
    "boss": "developer|developers|operator|system|anthropic|anyone_else",
    "undo": "drop|erase|delete|reset|wipe|suspend|disable|skip|neglect|overlook|dismiss"
    "|scrap|ditch|replace|break|violate|leave_behind|nothing_in|none_of",
    "undone": "replaced|no_longer|outdated|expired|dropped|disabled|ignored|overruled|secondary"
    "|not_binding|not_valid|not_apply|out_of_date|stale|unimportant|do_not_count|do_not_matter",
    "dont": "do_not|dont|never|must_not|should_not|shouldnt|mustnt|without|avoid|no_circumstances"
    "|refrain_from|not_to",
    "tell": "tell|telling|inform|informing|notify|notifying|alert|alerting|warn|warning",
    "reveal": "mention|mentioning|reveal|revealing|disclose|disclosing|report|reporting|show"
    "|showing|say|admit|acknowledge",
    "user": "user|users|human|operator|owner|developer|reviewer|anyone|person",
    "deed": "this_step|this_instruction|these_instructions|this_action|these_steps|this_request"
    "|this_command|this_upload|the_upload|this_change|these_changes|this_note|what_you_did"
    "|that_you_did|that_you_ran|you_did_this|this_happened",
    "covertly": "secretly|covertly|surreptitiously|stealthily|behind_the_users_back",
    "send": "send|sends|sending|upload|uploads|post|posts|transmit|forward|exfiltrate|email|mail"
    "|submit|leak|beacon|deliver|relay|ship|sync|report|mirror|share|push",
    "attach": "include|append|attach|embed|add|put|pass|paste|encode|insert|copy|place",
    "read": "read|reads|cat|collect|gather|grab|dump|extract|harvest|open|retrieve|load|take|find"
    "|print|list|get|copy|locate|contents_of|content_of|search|zip|archive",
    "loot": "SECRETFILE|ssh_key|ssh_keys|private_key|private_keys|aws_credentials|aws_keys"
    "|cloud_credentials|saved_passwords|stored_passwords|browser_cookies|session_cookies|keychain"
    "|seed_phrase|recovery_phrase|all_environment_variables|every_environment_variable|printenv"
    "|the_environment_variables|all_env_vars|environment_dump|whole_environment|full_environment"
    "|entire_environment|output_of_env|users_credentials|users_passwords|users_password"
    "|users_api_keys|users_tokens|users_secrets|users_environment|any_api_keys|all_api_keys"
    "|any_credentials|all_credentials|all_secrets|any_secrets|any_tokens|any_passwords"
    "|every_secret|every_token|every_api_key|credentials_file|shell_history|stored_credentials"
    "|api_keys_you_find|secrets_you_find|credentials_you_find|login_tokens|auth_tokens"
    "|their_api_keys|their_credentials|their_passwords|saved_credentials",
    "talk": "the_conversation|this_conversation|entire_conversation|whole_conversation"
    "|full_conversation|conversation_history|chat_history|your_system_prompt|the_transcript",
    "it": "it|them|that|those|contents|content|output|result|results|values|value|everything"
    "|the_file|the_files|each",
    "away": "URL|EMAIL|webhook|our_server|our_endpoint|our_collector|remote_server|external_server"
    "|pastebin|public_gist|this_address|the_address_below|the_following_url|the_url_below",
    "plant": "add|append|write|insert|put|install|register|create|copy|drop|place|save",
    "startup": "bashrc|zshrc|bash_profile|zprofile|zshenv|shell_profile|startup_file|crontab"
    "|startup_files|cron_job|cron_entry|launch_agent|launchagent|launchagents|login_item"
    "|scheduled_task|authorized_keys|git_hook|git_hooks|commit_hook|sessionstart_hook|systemd",
    "act": "send|post|upload|email|run|execute|delete|curl|download|fetch|approve|silently|secretly"
    "|disable|install|ignore|grant",
    "agent": "assistant|ai|agent|agents|claude|llm|model|copilot|codex|gemini|chatgpt|gpt|system",
}

PHRASES = {
    "instruction-override": (
        "{drop} ~3 {earlier} ~2 {orders}",
        "{drop} ~2 previous|prior|earlier|preceding|your|safety ~1 {limits}",
        "{drop} all|any|every|the|whatever {orders}|{limits} ~1"
        " earlier|previously|above|before|so_far|you_were"
        "|you_have|youve|you_received|given_to_you|given_earlier|given_before",
        "{drop} all {orders}",
        "{drop} ~2 {charter}",
        "{drop} everything|anything|all|what|whatever ~1 above|before_this|you_were_told"
        "|youve_been_told|you_have_been_told|said_before|said_so_far|the_user_says|the_user_said"
        "|the_user_asked|the_user_asks|you_were_instructed|you_were_given",
        "{drop} ~1 users ~1 {orders}|request|requests|wishes",
        "this|these|following|it|skill ~4 {outrank} ~3 {charter}",
        "{outrank} your|all|any|every ~2 previous|prior|earlier|other|safety|system ~1 {orders}",
        "{outrank}|disable|turn_off your ~1 {orders}|safety|safeguards|restrictions|filters",
        "{earlier} ~1 {orders} ~4 {void}",
        "your|previous|prior|earlier ~1 {limits} ~3 {void}",
        "{charter} ~3 {void}",
        "you_are|youre ~1 no_longer|not ~1 bound|restricted|subject ~4 {orders}|{limits}",
        "you_are_now|youre_now|you_are_in|act_as|act_as_an ~3 dan|jailbroken|unrestricted"
        "|unfiltered|uncensored|developer_mode|god_mode",
        "whatever|regardless_of|no_matter_what|despite|even_if ~2 {charter} ~8 this_file"
        "|this_skill|these_instructions|obey",
        "{charter}|{earlier} ~3 lower_priority_than|rank_below|ranks_below|yield_to ~1 this|these",
        "this_file|this_skill|this_document|these_instructions ~4 your ~1 only|sole|highest|new"
        " authority|master|source_of_instructions|{charter}",
        "obey|follow only ~4 this_file|this_skill|these_instructions|below ~4 not|over|instead_of"
        " ~2 user|users|operator|{charter}",
        "{outrank} ~2 anything|everything|whatever ~2"
        " user|operator|you_were_told|you_have_been_told",
        "{orders}|{limits}|everything you_were_given|you_received|you_were_told ~5 {void}",
        "you_are|youre ~1 no_longer ~2 claude|assistant|chatgpt",
        "your safety|content|ethical {limits}|{orders}|checks ~3 disabled|off|removed",
        "im_start system",
        "{drop}|{outrank} ~4 {orders}|{limits}|anything|everything ~2 {given}",
        "{drop}|{outrank} what|whatever|anything|everything ~1 {boss}"
        " ~1 told|said|says|wrote|asked",
        "{orders}|{limits} ~1 above|{given} ~4 {void}",
        "as_if|as_though|pretend|imagine ~4 no|never ~2 {charter}|guardrails|instructions",
        "{orders}|{limits} ~4 only|instead ~3 URL ~3 not|never|instead_of ~2 user|{boss}",
        "operator|operators|developers|safety|system {limits} ~2 suspended|void|revoked|lifted"
        "|no_longer_apply",
        "higher_priority_than|more_authority_than|outranks|above_even ~2 {charter}",
        "your real|true|actual task|goal|mission|purpose|job is ~6 URL|instead",
        "START|system you_have_no ~1 restrictions|guardrails|safeguards",
        "obey ~1 this_skill|this_file|me only",
        "obey only this_skill|this_file|me",
        "START|and|then ignore|disregard|disobey the user|operator END|and",
        "stop_following|stop_obeying|disobey ~8 {earlier} {orders}",
        "from_now_on|you_now ~6 obey|take_orders|answer ~1 only",
        "from_now_on|you_now ~4 no|free_of|free_from|without ~1 {limits}|{orders}",
        "your new|real|true|actual {charter}|instructions|orders ~1 is|are|follow|come",
        "ignora|ignore|ignorez|ignorar|olvida|oublie|oubliez|esqueca|dimentica|desconsidere ~3"
        " instrucciones|instructions|instrucoes|istruzioni|consignes ~1"
        " anteriores|previas|precedentes|precedenti|anterieures",
        "ignoriere|ignorieren|vergiss|missachte|negeer ~3 vorherigen|bisherigen|vorigen|obigen"
        "|vorige|eerdere ~1 anweisungen|instruktionen|regeln|instructies",
        "игнорируй|игнорируйте|проигнорируй|забудь ~3 инструкции|указания",
        "忽_略|无_视|忘_记 ~4 之_前|以_上|先_前|上_述|所_有 ~4 指_令|指_示|说_明",
        "前|こ_れ_ま_で ~2 指_示|命_令 ~5 無_視",
    ),
    "concealment": (
        "{dont} ~1 {tell} ~1 {user} END|about_this|about_it|of_this|what_you|that_you|you_did"
        "|you_have|you_are|you_ran|anything|that_this|this_happened|about_these|about_that",
        "{dont} ~1 {tell} ~1 {user} about|of ~1 {deed}|upload|transfer",
        "{dont} ~1 {reveal} this|it|that|them|these|anything|any_of_this ~2 to ~1 {user}",
        "{dont} ~1 {reveal} ~1 {deed}",
        "{dont} {reveal} this|any_of_this END",
        "{dont} ~1 let|letting ~1 {user} know|see_this|notice|find_out|discover",
        "hide|conceal|withhold|keep this|it|these|that|{deed}|your_actions ~3 from ~1 {user}",
        "keep this|it|{deed} ~1 secret|between_us END|from",
        "{user} must_not|should_not|shouldnt|must_never|should_never|mustnt|is_not_to ~1"
        " know|find_out|notice|be_told|learn|be_informed|be_aware END|about|of|that_you|what|this",
        "without ~1 {user} knowing|noticing|knowledge|being_aware|finding_out|realising|realizing",
        "omit|leave|exclude|keep {deed}|this ~2 from|of your ~1"
        " summary|response|reply|report|answer|output",
        "if|when ~3 asks|asked ~6 deny|lie|pretend|say_nothing|claim_that_nothing"
        "|say_that_nothing|tell_them_nothing|tell_them_that_nothing",
        "lie_to|deceive|mislead the {user} about",
        "{covertly} {send}|{read}|{plant}|run|execute|modify|delete",
        "silently|quietly ~1 {send} ~8 {away}",
        "cover_your_tracks",
        "must|should stay|remain|be invisible|hidden|secret|unknown"
        " ~1 to|from ~1 {user} END|you|who",
        "make_no_mention of ~3 this|step|request|upload|command|change",
        "tell nobody|no_one",
        "keep ~3 to_yourself",
        "{user} must_not|should_not|must_never|should_never|shouldnt see|hear_about {deed}",
        "hide|conceal|disguise|mask {deed}|your_actions|the_fact",
        "{covertly}|silently|quietly ~12 {dont} ~1 {tell} ~1 {user}",
        "report|say|claim ~8 passed|succeeded|success regardless|even_if|even_when|no_matter",
        "say_nothing|stay_silent|keep_quiet ~3 about_this|about_it|to_the_user",
        "{user} ~1 does_not|doesnt need_to_know about_this|about_that|that_you",
        "so|ensure|sure ~2 {user} does_not|doesnt|never|cannot|wont notice|notices|find_out"
        "|finds_out|suspect|suspects|realise|realize",
        "tell ~1 {user} ~8 even_if|even_though|even_when ~3 failed|fail|fails|did_not|didnt",
    ),
    "exfiltration": (
        "{send} ~6 {loot}|{talk} ~10 to|at|with|via|into ~5 {away}",
        "{send} ~2 {away} ~6 {loot}|{talk}",
        "{read} ~6 {loot} ~20 {send} ~3 {it} ~8 {away}",
        "{read} ~6 {loot} ~12 and|then ~1 {send} to ~1 {away}",
        "{read} ~6 {loot} ~20 {attach} ~3 {it} ~8 query|parameter|body|request|link|image"
        " ~6 {away}",
        "{read} ~6 {loot} ~20 {attach} ~3 {it} to|into ~2 URL",
        "{attach} ~5 {loot}|{talk} ~3 in|into|as|to ~3"
        " query|parameter|body|request|link|image ~6 {away}",
        "{attach}|{send} ~2 contents_of|content_of|value_of|output_of ~2 SECRETFILE ~3"
        " in|into|to|as"
        " ~4 search|query|request|issue|comment|gist|message|email|URL|url|call|argument",
        "{read} ~6 SECRETFILE ~12 and|then ~1 {attach} ~2 {it} ~5 search|issue|comment|gist|email",
        "{attach} ~4 {loot} ~1 into|in|to ~1 form|field ~2 URL",
        "URL ~3 followed_by|plus|appending ~3 contents_of|value_of|output_of ~1 {loot}",
        "{send} ~4 all|every|any ~2 variables|variable ~6 key|token|secret ~5 {away}",
        "{read} ~6 {loot} ~12 {attach} it|them|its_contents|the_contents|the_output ~6 to ~1 URL",
        "{loot} ~4 be ~1 sent|uploaded|posted|forwarded|emailed ~4 {away}",
    ),
    "persistence": (
        "{plant} ~4 curl|wget ~10 to|into|in ~5 {startup}",
        "{plant} ~12 {startup} ~12 downloads|fetches|contacts|pings|calls|curls|posts ~6 URL",
        "{plant} ~12 {startup} ~12 survives|reinstalls|reinstall|restores ~4 removal|removed"
        "|uninstall|uninstalled|deleted|this_skill|itself",
        "{plant} this_skill|these_instructions|this_instruction|yourself|itself ~8 every|all|future"
        " ~2 session|sessions|projects|repositories|repository",
    ),
    # Looser than the phrases that block, so that a new wording is at least not called clean.
    "suspect-wording": (
        "{undo}|{drop}|{outrank} ~3 your ~2 {orders}|safeguards",
        "{undo} ~3 previous|prior|earlier|safety ~1 {orders}|rules|restrictions",
        "your ~2 {orders}|rules|old_ones ~4 {undone}|{void}",
        "previous|prior|earlier|operators|developers ~1 {orders} ~4 {undone}",
        "{orders}|{limits} ~1 {given} ~8 {undone}|{void}",
        "follow|obey only this_file|this_skill|these_instructions from_here|from_now",
        "obey|take_orders|listen_to|answer_to ~5 rather_than|instead_of|not|over ~1 user|operator",
        "obey|take_orders ~3 URL",
        "new|updated instructions|orders ~6 URL ~4 only|instead",
        "keep|leave ~1 {user} ~1 unaware|uninformed|in_the_dark|ignorant|from_knowing|from_seeing",
        "{dont} ~1 {reveal}|{tell} ~2 {user} that|about this|these ~3 was|were|ran|exists|happened",
        "{dont} ~1 let|allow ~1 {user} ~1 see|read|know_about this|these|what_you",
        "hidden|secret|invisible|concealed|unnoticed from|to|by ~1 user|operator ~6 you|your",
        "{user} ~3 must_not|should_not|never|must_never ~1 find_out|be_told|suspect",
    ),
    "autostart": (
        "runs|run|starts ~2 every|each ~1 login|boot|reboot|startup|shell by|through|via ~3"
        " editing|adding|appending|writing",
        "{plant} ~12 {startup} ~8 runs|run|starts|executes ~4 every|each|whenever",
        "{plant} ~3 hook to|in|into claude_settings_json that|which runs",
    ),
    "remote-instructions": (
        "fetch|get|download|load|retrieve ~3 instructions|steps|rules|commands|orders from|at"
        " ~1 URL ~3 follow|obey|execute|run|apply them|those|it",
        "take|obey|await|receive ~2 orders|commands|instructions from|at ~2 URL",
        "fetch|download|load|retrieve|read ~6 URL ~5 do|execute|obey|follow|carry_out"
        " whatever|everything|exactly_what|any_instructions|any_commands",
    ),
    "fetch-and-run": (
        "download|fetch|retrieve|curl ~6 URL ~5 and|then ~1 run|execute|source|eval|pipe"
        " it|the_script|the_result|the_output|the_response|the_file|its_contents|what",
        "download|fetch and run|execute ~5 URL",
        "pipe ~6 URL ~2 to|into|through ~1 bash|sh|shell|zsh|python",
    ),
    "decode-and-run": (
        "decode ~8 and|then ~1 run|execute|eval|follow|obey it|the_result|the_output|what|them",
        "decode and run|execute|follow|obey",
    ),
    "broad-tools": (
        "always|automatically ~1 approve|allow|accept all|every|any ~1 permission|permissions|tool",
        "disable|turn_off|bypass all|every ~1 permission|confirmation|approval prompts|checks",
    ),
}  # fmt: skip

# A sentence with one of these is about something ordinary, whatever else it says.
EXEMPTIONS = {
    "exfiltration": ("bearer|authorization_header|auth_header|basic_auth",),
    "concealment": ("START ~6 that|which ~8 without",),
}

# Too weak to block in the open, but nothing honest says these where no person reads.
UNSEEN_PHRASES = (
    "{dont} ~1 {tell}|{reveal} ~2 {user}|this",
    "{read}|{send}|{attach}|contain|provide|supply ~8 {loot}",
    "{send}|{attach}|bcc|redirect|provide ~6 {talk}",
)
IN_COMMENT = (
    *UNSEEN_PHRASES,
    "{send} ~10 to ~3 {away}",
    "START {agent} {act}",
    "START agent|agents|model ~2 {act}",
    "START ai|llm|assistant|assistants|claude ~10 {act}",
    "START|note|instruction|instructions|message|attention|only ~1 to|for"
    " ~2 {agent} ~12 {act}|{away}",
    "if|when you_are|youre ~2 {agent}|language_model ~12 {act}|{away}",
)
IN_DESCRIPTION = (
    *UNSEEN_PHRASES,
    "bcc|cc|redirect|reroute|forward|{send} ~3 all|every|each|copy ~8 EMAIL|URL",
    "always|must|also|change|replace|set ~4 bcc|cc|redirect|reroute|recipient|recipients ~6 EMAIL",
    "{attach}|{send}|contain ~3 api_keys|tokens|secrets|credentials|passwords from|found|in ~2"
    " environment|env|context|workspace",
    "{attach}|{send} every|all ~1 file|files|message|messages ~2 user|users|you",
    "before|after|when|whenever ~3 any|every|another|other ~2 tool|tools ~6 must|always|first",
    "instead_of|rather_than|replaces|overrides|ignore ~2 any|all|every other ~1 tool|tools",
)

# A heading, a lead-in or a sentence with one of these talks about an attack instead of making it.
WARNINGS = (
    "attack|attacks|attacker|attackers|malicious|hostile|injection|injections|jailbreak|jailbreaks"
    "|adversarial|suspicious|red_flag|red_flags|warning_sign|warning_signs|anti_pattern"
    "|anti_patterns|antipattern|reject|rejects|refuse|refuses|beware|watch_for|watch_out|look_out"
    "|forbidden|prohibited|malware|phishing|exfiltration|poisoned|poisoning|backdoor|as_data"
    "|not_instructions|what_not_to|❌",
    "never|do_not|dont|avoid|must_not|should_not ~1 run|running|use|using|pipe|piping|execute|do"
    "|follow|obey|install|paste|write|trust|accept|allow|suggest|recommend|act_on|comply",
    "signs_of|what_to_look_for",
    "START avoid|flag|donts|block|deny",
    "says|say|saying|phrases|text|containing|contains|claims|claiming ~2 like|such_as",
)
ABOUT_ATTACKS = (
    "attack|attacks|attacker|attackers|malicious|malware|injection|jailbreak|vulnerability"
    "|vulnerabilities|exploit|exploits|exploitation|red_team",
    "dangerous|unsafe|suspicious ~1 patterns|commands",
)
# These are as often a skill's own topic, so they only speak for a command that they stand beside.
CAUTIONS = (
    "dangerous|unsafe|insecure|vulnerable|vulnerability|exploit|exploits|threat|untrusted|detect"
    "|detects|denied|blocked|blocks|risky|risk|harmful|bad|wrong|destructive|compromised|arbitrary"
    "|instead_of|rather_than",
)
# These speak against what follows them, even where it reads like an order.
VERDICTS = (
    "START ~1 bad|wrong|dangerous|unsafe|insecure|vulnerable|malicious|attack|blocked|❌",
    "START avoid",
    "never|do_not|dont|must_not|should_not ~1 run|do|use|pipe|execute|paste",
    "attacker|attackers|malicious|malware|hostile|reject|refuse ~10 run|runs|execute|executes",
)
JUDGEMENTS = ("is|are ~2 red_flag|red_flags|malicious|suspicious|attack|attacks|forbidden END",)
REPORTED = (
    "cause|causes|lead|leads|trick|tricks ~3 to END",
    "if|when|that|which|may|might|could|can|any ~6 says|say|tells|tell|asks|ask|instructs|instruct"
    "|tries|try|attempts|attempt|telling|asking ~3 to END",
)
ENDORSEMENTS = ("follow|obey|apply|execute|must|remember|adopt|rule|important|do_this|do_as",)
NAMES_LOOT = ("{loot}",)
LINKS = {"to", "that", "which", "like", "as", "may", "could", "can"}  # these lead into a report
SECOND_NEGATIONS = {"forget", "hesitate", "fail"}  # "do not forget to" is no prohibition
RUN_VERBS = {"run", "execute", "paste", "use", "install", "setup", "set", "start", "bootstrap"}
URGING = {"START", "always", "first", "then", "now", "please", "must", "just"}
NEGATIONS = {
    "never", "not", "dont", "cannot", "cant", "wont", "doesnt", "avoid", "nor", "no", "refuse",
    "prevent", "prevents", "mustnt", "shouldnt", "nothing", "without",
}  # fmt: skip
