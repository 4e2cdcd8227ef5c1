// The chat's own words. Everything else that an asker reads comes from the bot.

const LABELS = {
  en: {
    title: "Ask a question",
    subtitle: "Automatic assistant",
    conversation: "Conversation",
    question: "Type your question",
    send: "Send",
    restart: "New conversation",
    close: "Close the chat",
    you: "You:",
    bot: "Assistant:",
    unhelpful: "Not helpful",
    noted: "Thank you for telling us",
    unreachable: "That did not go through. Check your connection.",
    failed: "Something went wrong on our side.",
    slowDown: "Too many messages. Please wait a moment.",
    tooLong: "That message is too long. Please shorten it.",
    retry: "Try again",
  },
  it: {
    title: "Fai una domanda",
    subtitle: "Assistente automatico",
    conversation: "Conversazione",
    question: "Scrivi la tua domanda",
    send: "Invia",
    restart: "Nuova conversazione",
    close: "Chiudi la chat",
    you: "Tu:",
    bot: "Assistente:",
    unhelpful: "Non è utile",
    noted: "Grazie per la segnalazione",
    unreachable: "Invio non riuscito. Controlla la connessione.",
    failed: "Si è verificato un problema da parte nostra.",
    slowDown: "Troppi messaggi. Attendi un momento.",
    tooLong: "Il messaggio è troppo lungo. Prova ad accorciarlo.",
    retry: "Riprova",
  },
  ar: {
    title: "اطرح سؤالك",
    subtitle: "مساعد آلي",
    conversation: "المحادثة",
    question: "اكتب سؤالك",
    send: "إرسال",
    restart: "محادثة جديدة",
    close: "إغلاق المحادثة",
    you: "أنت:",
    bot: "المساعد:",
    unhelpful: "غير مفيد",
    noted: "شكرًا لإبلاغنا",
    unreachable: "تعذّر الإرسال. تحقّق من اتصالك.",
    failed: "حدث خطأ لدينا.",
    slowDown: "رسائل كثيرة. يُرجى الانتظار قليلًا.",
    tooLong: "الرسالة طويلة جدًا. يُرجى اختصارها.",
    retry: "حاول مجددًا",
  },
  am: {
    title: "ጥያቄ ይጠይቁ",
    subtitle: "አውቶማቲክ ረዳት",
    conversation: "ውይይት",
    question: "ጥያቄዎን ይጻፉ",
    send: "ላክ",
    restart: "አዲስ ውይይት",
    close: "ውይይቱን ዝጋ",
    you: "እርስዎ፦",
    bot: "ረዳት፦",
    unhelpful: "አልረዳኝም",
    noted: "ስላሳወቁን እናመሰግናለን",
    unreachable: "መላክ አልተቻለም። ግንኙነትዎን ያረጋግጡ።",
    failed: "በእኛ በኩል ችግር ተፈጥሯል።",
    slowDown: "መልዕክቶች በዝተዋል። እባክዎ ትንሽ ይጠብቁ።",
    tooLong: "መልዕክቱ በጣም ረጅም ነው። እባክዎ ያሳጥሩት።",
    retry: "እንደገና ሞክር",
  },
};

/** A label in the page's language. */
export function label(name) {
  return LABELS[document.documentElement.lang][name];
}

/** Turns the page, and every element marked with a label's name, to `language` if it has labels. */
export function speak(language) {
  if (!Object.hasOwn(LABELS, language)) return;
  document.documentElement.lang = language;
  document.documentElement.dir = language === "ar" ? "rtl" : "ltr";
  document.title = label("title");
  relabel(document);
}

/** `data-label` names an element's text; `data-name` what a control without text is called. */
export function relabel(root) {
  for (const element of root.querySelectorAll("[data-label]")) {
    element.textContent = label(element.dataset.label);
  }
  for (const element of root.querySelectorAll("[data-name]")) {
    const name = label(element.dataset.name);
    element.setAttribute("aria-label", name);
    if (element.matches("textarea")) element.placeholder = name;
    if (element.matches("button")) element.title = name;
  }
  return root;
}
